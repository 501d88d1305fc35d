import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, eventually, launch, replies, serve } from "../browser.js";
import { lessons, SITE, scratch, workedExample } from "../project.js";

const [site, open] = await Promise.all([serve(SITE, "/some/where/"), launch()]);
const cli = scratch();

const linkTo = (script) => `${site.url}#${new URLSearchParams({ script })}`;
const lines = (text) => text.trim().split("\n");
const texts = (page, selector) => () => page.locator(selector).allTextContents();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const lastReply = (page) => async () => (await replies(page.locator("#console"))).at(-1);

async function type(page, line) {
  await page.getByLabel("Command").fill(line);
  await page.keyboard.press("Enter");
}

async function openPlayground(t, options) {
  const page = await open(t, site.url, options);
  await page.locator("#stage .row").first().waitFor();
  return page;
}

/** Far more than any machine does in the time of a test. */
const ENDLESS = `INIT big 100000000 255\n${"FILL big k 1 100000000\n".repeat(50)}`;

test("every lesson gives its exact replies, in the page and in a worker of the user's", async (t) => {
  const page = await openPlayground(t);
  const scripts = lessons.map(({ script }) => script);
  const program = `import { load } from "${site.url}umbel.js";
    load().then((umbel) => postMessage(${JSON.stringify(scripts)}.map((script) => umbel.run(script))));`;
  const got = await page.evaluate(
    async ([scripts, program]) => {
      const umbel = await (await import("./umbel.js")).load();
      const worker = new Worker(URL.createObjectURL(new Blob([program], { type: "text/javascript" })), {
        type: "module",
      });
      const inWorker = await new Promise((resolve) => worker.addEventListener("message", ({ data }) => resolve(data)));
      return [
        scripts.map((script) => umbel.run(script)),
        inWorker,
        ["Go", "fs", "process", "path"].filter((name) => name in self),
      ];
    },
    [scripts, program],
  );
  const want = lessons.map(({ replies }) => replies);
  assert.deepEqual(got, [want, want, []]);
});

test("the first screen has A, B, their OR and their AND in line, coloured by origin", async (t) => {
  for (const viewport of [
    { width: 1280, height: 720 },
    { width: 360, height: 780 },
  ]) {
    const page = await openPlayground(t, { viewport });
    const rows = await page.locator("#stage .cells").evaluateAll((all) =>
      all.map((row) => ({
        bits: Array.from(row.children, (cell) => cell.className.match(/from-(.)/)?.[1] ?? ".").join(""),
        decided: [...row.children].findIndex((cell) => cell.matches(".decided")),
        left: row.children[5].getBoundingClientRect().left,
        inView: row.getBoundingClientRect().bottom < innerHeight,
      })),
    );
    assert.deepEqual(
      rows.map(({ bits }) => bits),
      ["a....a.......aa.", "b..b.......b..b.", "s..b.a.....b.as.", "s.............s."],
    );
    assert.deepEqual(
      rows.map(({ decided }) => decided),
      [-1, 13, -1, 13],
    );
    assert.ok(rows.every(({ left, inView }) => left === rows[0].left && inView));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);

    await page.locator("#stage").getByLabel("Key to look up").fill("blue");
    await eventually(texts(page, "#stage .verdict b"), ["NO", "MAYBE", "MAYBE", "NO"]);
  }
});

/** What each example's story claims, as the verdict of each row and a text that the card must show. */
const CLAIMS = {
  "Red, green, blue": ["MAYBE NO MAYBE NO", /bit 13 is 0/],
  "A mismatch": ["MAYBE NO", /ERR MISMATCHk differs: a has 2, b has 3/],
  "A survivor": ["MAYBE MAYBE MAYBE MAYBE NO", /at most 2 keys6.3% false positives.*about 1 key1.6%/],
  "Estimate and FULL": ["NO MAYBE", /about 4\d keys.*FULL100% false/],
  Overlap: ["MAYBE MAYBE MAYBE MAYBE", /at most [56],\d+ keys.*≈(4,9|5,0)\d\d in both/],
  "Three workers": ["NO MAYBE NO MAYBE MAYBE", /POPCOUNT all (\d+)POPCOUNT alone \1CHECK/],
  "Sized too small": ["NO NO NO MAYBE", /[45]\d% false positives, not the 1% asked for/],
  "64 parts": ["MAYBE", /part \d+ids.*block, magnified/],
};

test("each guided example shows what it claims, with the CLI's replies", async (t) => {
  const page = await openPlayground(t);
  assert.deepEqual(await texts(page, "#examples button")(), Object.keys(CLAIMS));
  for (const [name, [verdicts, shown]] of Object.entries(CLAIMS)) {
    await press(page, name);
    await eventually(() => page.locator(".bench").textContent(), shown);
    await eventually(texts(page, "#stage .verdict b"), verdicts.split(" "));
    const script = (await texts(page, "#console kbd")()).join("\n");
    assert.deepEqual(await replies(page.locator("#console")), lines(cli.umbel("run", script)));
  }
});

test("the console completes, recalls, helps and explains, by keyboard", async (t) => {
  const page = await openPlayground(t);
  const input = page.getByLabel("Command");
  await type(page, "INIT colours 8 1");
  await eventually(texts(page, "#stage select:first-of-type option"), ["a", "b", "colours", "i", "u"]);
  await eventually(async () => {
    await input.fill("popc");
    return page.locator("#hint").textContent();
  }, "POPCOUNT");
  for (const key of ["Tab", "c", "Tab"]) await page.keyboard.press(key);
  assert.equal(await input.inputValue(), "POPCOUNT colours ");
  assert.match(await page.locator("#hint").textContent(), /POPCOUNT name.*set bits/);
  await page.keyboard.press("Enter");
  await eventually(lastReply(page), "0");

  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await input.inputValue(), "POPCOUNT colours ");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(":focus").textContent(), "Edit the script");

  await type(page, "UNION x a colours");
  await eventually(texts(page, "#console .error .why"), ["m differs: a has 16, colours has 8"]);
  await type(page, "help");
  await eventually(lastReply(page), /INTERSECT out a b/);
});

test("a link reproduces the script, and markup in it stays text", async (t) => {
  const page = await openPlayground(t, { permissions: ["clipboard-read", "clipboard-write"] });
  const markup = "<img src=x onerror=alert(1)>";
  await press(page, "Edit the script");
  await page
    .locator("#editing textarea")
    .fill(`# ${markup}\nINIT <img> 16 2\nINIT b 8 2\nADD <img> 🌸 100% + &\n${markup}`);
  await page.keyboard.press("Control+Enter");
  await eventually(lastReply(page), "ERR UNKNOWN");
  await type(page, `CHECK <img> ${markup}`);
  await eventually(() => page.locator("#stage input").inputValue(), markup);
  await press(page, "Copy a link");
  await eventually(texts(page, "#shared"), ["Link copied."]);

  const other = await open(t, await page.evaluate(() => navigator.clipboard.readText()));
  await eventually(texts(other, "#stage .name"), ["<img>", "b"]);
  assert.deepEqual(await texts(other, ".transcript")(), await texts(page, ".transcript")());
  assert.ok((await texts(other, "#console kbd")()).includes(`CHECK <img> ${markup}`));
  assert.equal(await other.locator("main img").count(), 0);
});

test("a link that asks for huge work is stopped, and the tab stays alive", async (t) => {
  const page = await open(t, linkTo(ENDLESS));
  await page.getByRole("button", { name: "Stop" }).waitFor();
  await page.getByLabel("Workers").first().fill("2");
  await eventually(() => page.locator("#plan-advice").textContent(), /^Partition: it moves more/);
  await press(page, "Run it to the end");
  await press(page, "Stop");
  await press(page, "Edit the script");
  assert.equal(await page.locator("#editing textarea").inputValue(), ENDLESS);

  await page.goto(linkTo(`RESERVE a 1e12 1%\nINIT a 1000000 1\nBITS a\n${"LIST\n".repeat(30_000)}BITS a`));
  await eventually(lastReply(page), /^0{2000}… \(998,000 more bytes\)$/);
  assert.ok((await page.locator("#console *").count()) < 2000);
});

test("offline, Stop keeps the filters and everything goes on working", async (t) => {
  const page = await open(t, linkTo(workedExample.script));
  await page.locator("#stage .row").first().waitFor();
  site.refuse = /./;
  t.after(() => {
    site.refuse = undefined;
  });
  await page.context().setOffline(true);
  await type(page, "INIT big 100000000 255");
  for (const [key, bits] of [
    ["yellow", "5"],
    ["amber", "7"],
  ]) {
    await type(page, "FILL big k 1 100000000");
    await press(page, "Stop");
    await type(page, `ADD a ${key}`);
    await type(page, "POPCOUNT a");
    await eventually(lastReply(page), bits);
  }
  await press(page, "Try two sample lists");
  await eventually(() => page.locator("#file-stage").textContent(), /≈(49|50),\d+ in both/);
});

test("the planner shows the CLI's figures, and explains bad input", async (t) => {
  const page = await openPlayground(t);
  const figures = texts(page, "#planner dd b");
  await eventually(figures, ["19.9 GB", "18 GB", "310 MB", "1.99 TB", "80 GB"]);
  const printed = cli.umbel("plan -n 10B -p 0.1% --workers 100 --parts 64");
  for (const figure of await figures()) assert.ok(printed.includes(figure), figure);
  await page.getByRole("img", { name: "With 100 workers, merging moves 1.99 TB" }).waitFor();

  await page.locator("[name=n]").fill("lots");
  await eventually(() => page.locator("#plan-problem").textContent(), /"lots"/);
  assert.ok(await page.locator("#plan-advice").isHidden());
  await page.locator("[name=n]").fill("1M");
  await page.locator("[name=workers]").fill("3");
  await eventually(() => page.locator("#plan-advice").innerText(), /^Merge full-size partials/);
});

test("axe finds nothing in either theme, with every panel in use, and nothing is sent anywhere", async (t) => {
  const page = await openPlayground(t);
  const requests = [];
  page.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await type(page, "UNION x a ghost");
  await press(page, "Run the benchmark");
  await press(page, "Try two sample lists");
  await page.locator("#file-stage input").fill("visitor-1");
  await page.locator("umbel-playground").scrollIntoViewIfNeeded();
  await page.locator("umbel-playground .row").waitFor();
  await eventually(
    () => page.locator("#timings").textContent(),
    /a file[\d.,]+an array.*popcount.*check, 1,000,000 keys[\d.]+/,
  );
  for (const [colorScheme, example, width] of [
    ["light", "Sized too small", 1280],
    ["dark", "Red, green, blue", 360],
  ]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page);
    await page.setViewportSize({ width, height: 800 });
    await press(page, example);
    await page.locator(`#stage [aria-label="${width > 360 ? "w1" : "a"}"]`).waitFor();
    await assertAccessible(page, "#playground");
  }
  await eventually(() => page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.deepEqual(
    requests.filter((request) => request !== `GET ${site.url}umbel-worker.js`),
    [],
  );
});
