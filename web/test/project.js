// The checkout as the tests see it: its files, its docs and the CLI.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const inRoot = (...path) => join(fileURLToPath(new URL("../..", import.meta.url)), ...path);

export const SITE = inRoot("dist/web");
export const FOREIGN = inRoot("core/format/testdata/foreign");

const LESSONS = inRoot("core/command/testdata/lessons");

export const lessons = readdirSync(LESSONS)
  .filter((file) => file.endsWith(".in"))
  .map((file) => ({
    name: file.slice(0, -3),
    script: readFileSync(join(LESSONS, file), "utf8"),
    replies: readFileSync(join(LESSONS, file.replace(/in$/, "out")), "utf8"),
  }));

export const workedExample = lessons.find(({ name }) => name === "worked-example");

/** A directory that lasts as long as the tests, with the CLI at hand. */
export function scratch(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "umbel-web-"));
  process.on("exit", () => rmSync(dir, { recursive: true, maxRetries: 5 }));
  const run = (command, args, input) => execFileSync(command, args, { cwd: dir, input, stdio: "pipe" }).toString();
  const place = {
    dir,
    run,
    path: (name) => join(dir, name),
    read: (name) => readFileSync(join(dir, name)),
    write(name, data) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), data);
    },
    umbel: (line, input) => run(inRoot("dist/umbel"), line.split(" "), input),
    /** Returns the file that a command of the CLI writes. */
    output(line, input) {
      place.umbel(`${line} -o output`, input);
      const bytes = place.read("output");
      rmSync(place.path("output"));
      return bytes;
    },
  };
  for (const [name, data] of Object.entries(files)) place.write(name, data);
  return place;
}

export const numbered = (prefix, first, last) =>
  Array.from({ length: last - first + 1 }, (_, i) => prefix + (first + i));

/** The code blocks of a docs page. `file` is the name in backticks that ends the text before one. */
export function snippets(page) {
  const text = readFileSync(inRoot("docs", page), "utf8");
  return [...text.matchAll(/(?:`([^`\n]+)`:\n\n)?^(`{3,})(\w+)\n(.*?)^\2$/gms)].map(([, file, , language, code]) => ({
    file,
    language,
    code,
  }));
}
