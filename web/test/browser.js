// Static servers on loopback, and browsers that can reach nothing else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const which = (command) => execFileSync("sh", ["-c", `command -v ${command}`], { encoding: "utf8" }).trim();

/**
 * Serves `dir` under `base`. Nothing may be cached, and umbel.wasm has the wrong type.
 * Set `pages[path]` to `{ html, policy }` for a page, and `refuse` to a pattern of paths that get a 503.
 */
export async function serve(dir, base = "/") {
  const site = { pages: {}, requests: [], refuse: undefined };
  const server = createServer((request, response) => {
    const path = new URL(request.url, site.origin).pathname.replace(/\/$/, "/index.html");
    const page = site.pages[path];
    site.requests.push(path);
    if (site.refuse?.test(path)) return response.writeHead(503).end();
    try {
      assert.ok(page || path.startsWith(base));
      const body = page?.html ?? readFileSync(join(dir, path.slice(base.length)));
      if (page?.policy) response.setHeader("Content-Security-Policy", page.policy);
      const type = TYPES[extname(path)] ?? "text/plain";
      response.writeHead(200, {
        "Content-Type": type,
        "Cache-Control": "no-store",
        "Access-Control-Allow-Origin": "*",
      });
      response.end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  site.origin = `http://127.0.0.1:${server.address().port}`;
  site.url = site.origin + base;
  return site;
}

/** Starts Chromium. Returns a function that opens a page for one test, which fails if the page reports an error. */
export async function launch() {
  const browser = await chromium.launch({
    executablePath: which("chromium"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  after(() => browser.close());
  return async (t, url, options = {}) => {
    const page = await browser.newPage({ reducedMotion: "reduce", ...options });
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && errors.push(message.text()),
    );
    t.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await page.goto(url);
    return page;
  };
}

/** Waits for `get` to give `want`, or text that matches it. */
export async function eventually(get, want) {
  for (const deadline = Date.now() + 30_000; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    try {
      return (want instanceof RegExp ? assert.match : assert.deepEqual)(await get(), want);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const replies = (scope) => scope.locator(".transcript samp").allTextContents();

/** Presses an element's Run button, and waits for these replies. */
export async function runElement(element, want) {
  await element.getByRole("button", { name: "Run", exact: true }).click();
  await eventually(() => replies(element), want);
}

export async function assertAccessible(page, scope = "html") {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8"));
  const { violations } = await page.evaluate((scope) => axe.run(scope, { preload: false }), scope);
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
}
