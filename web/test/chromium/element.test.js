import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, eventually, launch, replies, runElement, serve } from "../browser.js";
import { SITE, snippets } from "../project.js";

const [site, other, open] = await Promise.all([serve(SITE, "/umbel/"), serve(SITE), launch()]);

const docs = snippets("embedding.md");
const [snippet] = docs.map(({ code }) => code);
const [sameOrigin, crossOrigin, trustedTypes] = docs
  .filter(({ language }) => language === "text")
  .map(({ code }) => code.trim());
const REPLIES = ["OK", "OK", "MAYBE"];

const element = (script, attributes = "") => `<umbel-playground ${attributes}>${script}</umbel-playground>`;
const requested = (file) => site.requests.filter((path) => path.endsWith(file)).length;

function host(t, body, { policy, ...options } = {}) {
  const html = `<!doctype html><html lang="en"><title>Docs</title><main><h1>Docs</h1>${body}</main>`;
  site.pages["/docs/page.html"] = { html, policy };
  site.requests = [];
  return open(t, `${site.origin}/docs/page.html`, options);
}

async function stopAndGoOn(playground) {
  await playground.getByLabel("Script").fill("INIT a 100000000 255\nFILL a k 1 100000000");
  await playground.getByRole("button", { name: "Run" }).click();
  await playground.getByRole("button", { name: "Stop" }).click();
  await playground.getByRole("button", { name: "Reset" }).click();
  await runElement(playground, REPLIES);
}

test("without JavaScript the script is readable text", async (t) => {
  const page = await host(t, snippet, { javaScriptEnabled: false });
  assert.equal(await page.locator("umbel-playground").innerText(), "INIT a 16 2\nADD a red\nCHECK a red\n");
});

test("elements load the module once, when first run, and keep their own filters", async (t) => {
  const page = await host(t, snippet + element("\n   LIST\n   INIT z 8 1\n"));
  const [first, second] = await page.locator("umbel-playground").all();
  const lightDom = await page.locator("main").innerHTML();
  assert.equal(await second.getByLabel("Script").inputValue(), "LIST\nINIT z 8 1");
  assert.equal(requested("umbel.wasm") + requested("umbel-worker.js"), 0);

  await runElement(first, REPLIES);
  await runElement(second, ["(no filters)", "OK"]);
  await first.getByRole("img", { name: "16 bits. Set: 5, 13" }).waitFor();
  assert.deepEqual([requested("umbel.wasm"), page.workers().length], [1, 1]);
  assert.match(lightDom, /<umbel-playground><pre>INIT a 16 2\nADD a red\nCHECK a red\n<\/pre><\/umbel-playground>/);
  assert.equal(await page.locator("main").innerHTML(), lightDom);
});

test("stopping one element leaves the filters of another", async (t) => {
  const page = await host(t, snippet + snippet);
  const [first, second] = await page.locator("umbel-playground").all();
  await runElement(first, REPLIES);
  await stopAndGoOn(second);
  await first.getByLabel("Key to look up").fill("blue");
  await eventually(() => first.locator(".verdict b").allTextContents(), ["NO"]);
  await first.getByRole("img", { name: "16 bits. Set: 5, 13" }).waitFor();
});

test("it works under the documented policies, from this origin and another", async (t) => {
  for (const [body, policy] of [
    [snippet, sameOrigin],
    [snippet.replace("/umbel/", other.url), crossOrigin.replaceAll("https://cdn.example", other.origin)],
  ]) {
    const page = await host(t, body, { policy: `${policy}; ${trustedTypes}` });
    await stopAndGoOn(page.locator("umbel-playground"));
    assert.equal(await page.locator(".cells").evaluate((cells) => getComputedStyle(cells).display), "flex");
  }
});

test("a failed load says so, and can be tried again", async (t) => {
  for (const file of [/umbel.wasm/, /umbel-worker.js/]) {
    const page = await host(t, snippet);
    site.refuse = file;
    await page.getByRole("button", { name: "Run" }).click();
    await eventually(() => page.locator(".status").textContent(), new RegExp(`could not load .*${file.source}.*503`));
    site.refuse = undefined;
    await page.getByRole("button", { name: "Try again" }).click();
    await eventually(() => replies(page), REPLIES);
  }
});

test("autorun waits until the element is in view", async (t) => {
  const page = await host(t, `${snippet}<div style="height: 300vh"></div>${element("LIST", "autorun")}`);
  const last = page.locator("umbel-playground").last();
  await last.getByLabel("Script").waitFor();
  assert.equal(requested("umbel.wasm"), 0);
  await last.scrollIntoViewIfNeeded();
  await eventually(() => replies(last), ["(no filters)"]);
});

test("after client-side navigation, new, changed and moved elements and fences all work", async (t) => {
  const page = await host(t, snippet);
  const playground = page.locator("umbel-playground");
  await runElement(playground, REPLIES);
  await playground.evaluate((moved) => document.querySelector("h1").before(moved));
  await playground.getByLabel("Key to look up").fill("blue");
  await eventually(() => playground.locator(".verdict b").allTextContents(), ["NO"]);
  await playground.locator("pre").evaluate((pre) => pre.replaceChildren("INIT b 3 1\nBITS b"));
  await runElement(playground, ["OK", "000"]);

  const highlighted =
    '<div class="language-umbel"><pre class="language-umbel"><code><span>INIT c 2 1<br></span>BITS c</code></pre></div>';
  for (const html of [highlighted, '<pre><code class="language-umbel">INIT c 2 1\nBITS c\n</code></pre>']) {
    await page.locator("main").evaluate((main, html) => main.setHTMLUnsafe(html), html);
    await runElement(playground, ["OK", "00"]);
    assert.ok(await page.locator("main code").isHidden());
    if (html === highlighted) assert.equal(await page.locator("main").innerHTML(), html);
  }
  await page.locator("main > pre").evaluate((pre) => pre.remove());
  await eventually(() => playground.count(), 0);
});

test("it follows the host's theme and variables, and axe finds nothing", async (t) => {
  const page = await host(
    t,
    snippet + element("INIT a 16 2\nRESERVE b 9999 1%\nADD b &lt;img src=x onerror=alert(1)&gt;\nUNION u a b"),
  );
  const [first, second] = await page.locator("umbel-playground").all();
  await runElement(first, REPLIES);
  await runElement(second, ["OK", "OK", "OK", "ERR MISMATCH"]);
  await second.locator(".row").first().waitFor();
  assert.equal(await page.locator("img").count(), 0);

  const style = (selector, property) =>
    first
      .locator(selector)
      .first()
      .evaluate((part, property) => getComputedStyle(part)[property], property);
  for (const [color, background] of [
    ["rgb(62, 67, 73)", "#fff"],
    ["rgb(200, 202, 208)", "#1e2129"],
  ]) {
    await page.addStyleTag({
      content: `:root { color: ${color}; background: ${background}; --umbel-a: rgb(1, 99, 199) }`,
    });
    assert.equal(await style("textarea", "color"), color);
    assert.equal(await style(".cells .set", "backgroundColor"), "rgb(1, 99, 199)");
    await assertAccessible(page);
  }
});
