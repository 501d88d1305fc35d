import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { eventually, launch, serve } from "../browser.js";
import { FOREIGN, inRoot, numbered, SITE, scratch, snippets } from "../project.js";

const [site, open] = await Promise.all([serve(SITE), launch()]);

const first = ["smørrebrød", "日本語", "🌸", ...numbered("key-", 1, 10_000)].join("\r\n");
const second = numbered("key-", 5001, 15_000).join("\n");
const cli = scratch({
  "first.txt": `\ufeff${first}`,
  "second.txt.gz": gzipSync(second),
  "wide.txt": Buffer.from(`\ufeff${first}`, "utf16le"),
  "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
});

const drop = (page, ...paths) => page.locator("#file-input").setInputFiles(paths);
const listed = (page) => () => page.locator("#file-list").innerText();

async function download(page, name) {
  const [saved] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
  return readFileSync(await saved.path());
}

async function lookUp(page, key, verdicts) {
  await page.locator("#file-stage input").fill(key);
  await eventually(() => page.locator("#file-stage .verdict b").allTextContents(), verdicts);
}

test("key files are sized together, compared, and merged into the CLI's very file", async (t) => {
  const page = await open(t, site.url);
  await drop(page, cli.path("first.txt"));
  assert.deepEqual(await download(page, "filter of first.txt"), cli.output("build first.txt"));

  await drop(page, cli.path("second.txt.gz"));
  await eventually(() => page.locator("#file-stage").textContent(), /≈(4,9|5,0)\d\d in both/);
  await lookUp(page, "日本語", ["MAYBE", "NO", "MAYBE", "NO"]);
  const union = await download(page, "union of all");
  assert.deepEqual(union, cli.output("build first.txt second.txt.gz"));

  cli.write("union.bloom", union);
  cli.write("both.bloom", await download(page, "the intersection"));
  assert.equal(cli.umbel("check union.bloom -e 🌸 -e smørrebrød"), "🌸\nsmørrebrød\n");
  cli.umbel("build first.txt --like union.bloom -o a.bloom");
  cli.umbel("build second.txt.gz --like union.bloom -o b.bloom");
  assert.deepEqual(cli.read("both.bloom"), cli.output("intersect a.bloom b.bloom"));
});

test("the CLI's filter is read, and key files are built to match it", async (t) => {
  const page = await open(t, site.url);
  cli.umbel("build second.txt.gz -n 20000 -p 1e-6 --seed 7 -o made.bloom");
  await drop(page, ...["made.bloom", "wide.txt", "latin.txt"].map(cli.path));
  await eventually(listed(page), /10,003 keys.*built like made.bloom/);
  await lookUp(page, "🌸", ["NO", "MAYBE", "MAYBE", "NO", "NO"]);
  const all = "second.txt.gz first.txt latin.txt";
  assert.deepEqual(await download(page, "union of all"), cli.output(`build ${all} --like made.bloom`));
});

test("Guava's partials merge, and take keys only once their encoding is named", async (t) => {
  const page = await open(t, site.url);
  await drop(page, ...[0, 1, 2].map((part) => join(FOREIGN, `guava-s1-utf8-part${part}.bin`)));
  assert.deepEqual(await download(page, "union of all"), readFileSync(join(FOREIGN, "guava-s1-utf8-merged.bin")));
  await drop(page, cli.path("latin.txt"));
  await eventually(listed(page), /latin.txt.*int64 for longFunnel/);
  await page.locator("#file-stage input").fill("a");
  await eventually(() => page.locator("#file-stage").textContent(), /does not record its key encoding/);
  assert.equal(await page.locator("#file-stage .verdict").count(), 0);

  await page.getByLabel("Key encoding").selectOption("text");
  await eventually(listed(page), /latin.txt 1 key/);
  await page.locator("#file-stage .verdict").first().waitFor();
});

test("new filters can be in another library's format", async (t) => {
  const page = await open(t, site.url);
  await page.getByLabel("Format of new filters").selectOption("spark");
  await drop(page, cli.path("first.txt"));
  assert.deepEqual(await download(page, "filter of first.txt"), cli.output("build first.txt --format spark"));
});

test("a bad file says why, and does not hold up the others", async (t) => {
  const page = await open(t, site.url);
  const bad = {
    "cut.bloom": [cli.output("build first.txt").subarray(0, -9), /cut short/],
    "cut.gz": [gzipSync("00\n".repeat(9999)).subarray(0, -9), /gzip/],
    "joined.gz": [Buffer.concat([gzipSync("00\n"), gzipSync("01\n")]), /gzip/],
    "book.xlsx": ["PK\x03\x04 and so on", /zip archive/],
    "<img src=x>.txt": ["00\nzz\n", /line 2: key "zz" is not hex/],
  };
  await page.getByLabel("Key encoding").selectOption("hex");
  for (const [name, [data]] of Object.entries(bad)) cli.write(name, data);
  cli.write("good.txt", "c0ffee\n");
  await drop(page, ...[...Object.keys(bad), "good.txt"].map(cli.path));
  await eventually(listed(page), /good.txt 1 key/);
  for (const [name, [, why]] of Object.entries(bad)) {
    assert.match(await page.locator("#file-list li", { hasText: name }).locator(".problem").textContent(), why);
  }
  assert.equal(await page.locator("main img").count(), 0);
});

test("a large drop shows progress, and can be stopped", async (t) => {
  const page = await open(t, site.url);
  await page.locator("#stage .row").first().waitFor();
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(4000).fill(new Blob(["key\n".repeat(250_000)])), "huge.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await eventually(() => page.locator("#files progress").evaluate((bar) => !bar.hidden && bar.value > 0), true);
  await eventually(() => page.locator("#files .status").textContent(), /Counting the keys of huge.txt/);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: "Remove huge.txt" }).click();
  await drop(page, cli.path("latin.txt"));
  await eventually(listed(page), /^latin.txt 1 key/);
});

test("the page of docs/javascript.md queries a list of hashes", async (t) => {
  const code = (language) => snippets("javascript.md").find((snippet) => snippet.language === language).code;
  const hash = (password) => createHash("sha1").update(password).digest("hex").toUpperCase();
  const project = scratch({
    "hashes.txt": numbered("hunter", 1, 999)
      .map((password) => `${hash(password)}:7\r\n`)
      .join(""),
    "index.html": code("html"),
  });
  project.run("sh", ["-c", `${inRoot("dist")}/${code("sh")}`]);
  for (const file of ["umbel.js", "umbel.wasm"]) cpSync(join(SITE, file), project.path(file));

  const page = await open(t, (await serve(project.dir)).url);
  for (const [password, verdict] of [
    ["hunter2", "probably breached"],
    ["correct horse", "not in the list"],
  ]) {
    await eventually(async () => {
      await page.getByLabel("Password").fill(password);
      return page.locator("output").textContent();
    }, verdict);
  }
});
