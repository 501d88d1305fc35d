// Builds real sites from the snippets of docs/embedding.md, and serves each under a sub-path.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, launch, runElement, serve } from "../browser.js";
import { SITE, scratch, snippets } from "../project.js";

const open = await launch();
const docs = snippets("embedding.md");
const snippet = (file) => docs.find((each) => each.file === file).code;
const fence = snippet("content/example.md");
const element = `\n<div>${docs[0].code.replace(/<script.*\n+/, "")}</div>\n`;

/** `files` gets the site's address. The generator is to write the site to out/. */
async function build(files, assets, command) {
  const project = scratch();
  const site = await serve(project.path("out"), "/sub/path/");
  for (const [name, text] of Object.entries(files(site.url))) project.write(name, text);
  for (const file of ["umbel.js", "umbel-worker.js", "umbel.wasm"])
    cpSync(join(SITE, file), project.path(join(assets, file)));
  const [program, ...args] = command.split(" ");
  project.run(join(process.env.SITES_BIN, program), args);
  return site;
}

/** Runs the fenced block and the element, and types what the sites take as shortcuts. */
async function use(page) {
  const playgrounds = page.locator("umbel-playground");
  await eventually(() => playgrounds.count(), 2);
  for (const playground of await playgrounds.all()) {
    await runElement(playground, ["OK", "OK", "MAYBE"]);
    await playground.getByLabel("Script").press("Control+End");
    await page.keyboard.type("\nCHECK a snp/f.,");
    await runElement(playground, ["OK", "OK", "MAYBE", "NO"]);
    await playground.getByRole("img", { name: "16 bits. Set: 5, 13" }).waitFor();
  }
}

test("Hugo", async (t) => {
  const site = await build(
    (url) => ({
      "hugo.toml": `baseURL = "${url}"\nmarkup.goldmark.renderer.unsafe = true`,
      "layouts/all.html": '<!doctype html><head>{{ partial "umbel.html" . }}</head><body>{{ .Content }}',
      "layouts/_partials/umbel.html": snippet("layouts/_partials/umbel.html"),
      "content/example.md": `---\ntitle: Example\n---\n${fence}${element}`,
    }),
    "static/umbel",
    "hugo --destination out --noBuildLock",
  );
  await use(await open(t, `${site.url}example/`));
});

test("MkDocs Material, with instant navigation and a theme switch", async (t) => {
  const theme = `
theme:
  name: material
  font: false
  features: [navigation.instant]
  palette:
    - { scheme: default, toggle: { icon: material/brightness-7, name: Go dark } }
    - { scheme: slate, toggle: { icon: material/brightness-4, name: Go light } }
`;
  const site = await build(
    (url) => ({
      "mkdocs.yml": `site_name: Docs\nsite_url: ${url}${theme}${snippet("mkdocs.yml")}`,
      "docs/index.md": "# Home\n\n[Onward](one.md)",
      "docs/one.md": `# One\n\n[Onward](two.md)\n\n${fence}${element}`,
      "docs/two.md": `# Two\n\n${fence}${element}`,
    }),
    "docs/umbel",
    "mkdocs build --strict --site-dir out",
  );
  const page = await open(t, site.url);
  await page.waitForLoadState("networkidle"); // instant navigation starts once the sitemap is in
  for (const name of ["One", "Two"]) {
    await page.getByRole("link", { name: "Onward" }).click();
    await page.getByRole("heading", { name }).waitFor();
    await use(page);
  }
  const loads = (file) => site.requests.filter((path) => path.endsWith(file)).length;
  assert.deepEqual([loads("/umbel.js"), loads("/umbel.wasm")], [1, 1]);

  const colour = (selector) =>
    page
      .locator(selector)
      .first()
      .evaluate((each) => getComputedStyle(each).color);
  const light = await colour("textarea");
  await page.getByTitle("Go dark").click();
  await eventually(async () => (await colour("textarea")) !== light, true);
  assert.equal(await colour("textarea"), await colour("article"));
});

test("Sphinx", async (t) => {
  const raw = `.. raw:: html\n${element.replace(/^/gm, "   ")}`;
  const site = await build(
    () => ({
      "conf.py": snippet("conf.py"),
      "index.rst": "Home\n====\n\n.. toctree::\n\n   guide/example\n",
      "guide/example.rst": `Example\n=======\n\n${snippet("example.rst")}\n${raw}`,
    }),
    "_static/umbel",
    "sphinx-build --fail-on-warning . out",
  );
  await use(await open(t, `${site.url}guide/example.html`));
});
