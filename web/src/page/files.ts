import type { Encoding, Format } from "../api/types.js";
import { Engine, type Watch } from "../remote/engine.js";
import { Journal } from "../remote/journal.js";
import { button, fill, h } from "../view/dom.js";
import { count, counted } from "../view/format.js";
import { Picture } from "../view/picture.js";
import { Status } from "../view/status.js";
import type { FileOptions, FileReport } from "../worker/figures.js";
import { find } from "./find.js";

const MOST_FILES = 100;

/** Turns dropped files into filters, to compare, merge and download. */
export class FilePanel {
  readonly #journal = new Journal(new Engine());
  readonly #status = new Status();
  readonly #picture = new Picture(() => this.#track("Drawing", (watch) => this.#draw(watch)));
  readonly #form = find<HTMLFormElement>("file-form");
  #files: File[] = [];
  #filters: FileReport[] = [];

  constructor() {
    find("file-stage").append(this.#status.element, this.#picture.element);
    const input = find<HTMLInputElement>("file-input");
    input.addEventListener("change", () => {
      this.#add([...(input.files ?? [])]);
      input.value = "";
    });
    this.#form.addEventListener("change", () => this.#open());
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    find("samples").addEventListener("click", () =>
      this.#add([sample("monday.txt", 1, 200_000), sample("tuesday.txt", 150_001, 270_000)]),
    );
    for (const operation of ["union", "intersect"] as const) {
      find(operation).addEventListener("click", () => this.#download(this.#filters, operation));
    }
    this.#acceptDrops();
  }

  /** Takes files dropped anywhere, since a near miss would otherwise leave the page. */
  #acceptDrops(): void {
    addEventListener("dragover", (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      find("drop").classList.add("over");
    });
    addEventListener("dragleave", () => find("drop").classList.remove("over"));
    addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      find("drop").classList.remove("over");
      find("files").scrollIntoView();
      this.#add([...event.dataTransfer.files]);
    });
  }

  #add(files: File[]): void {
    if (this.#files.length + files.length > MOST_FILES) {
      this.#status.say(`The page takes at most ${MOST_FILES} files. The command line takes thousands.`);
      return;
    }
    for (const file of files) {
      let name = file.name;
      for (let n = 2; this.#files.some((other) => other.name === name); n++) name = `(${n}) ${file.name}`;
      this.#files.push(new File([file], name));
    }
    this.#open();
  }

  #remove(name: string): void {
    this.#files = this.#files.filter((file) => file.name !== name);
    find("file-input").focus();
    this.#open();
  }

  #open(): void {
    const [files, form] = [[...this.#files], new FormData(this.#form)];
    const options: FileOptions = {
      p: form.get("p") as string,
      format: form.get("format") as Format,
      keys: (form.get("keys") || undefined) as Encoding | undefined,
      trim: form.has("trim"),
    };
    this.#status.supersede();
    this.#picture.hide();
    this.#list(files.map(({ name }) => ({ name })));
    this.#track("Reading", async (watch) => {
      this.#list(await this.#journal.restart((link) => link.call("openFiles", files, options), watch));
      await this.#draw(watch);
    });
  }

  async #draw(watch: Watch): Promise<void> {
    this.#picture.show(await this.#journal.ask((link) => link.call("drawFiles", this.#picture.focus), watch));
  }

  #list(reports: FileReport[]): void {
    this.#filters = reports.filter((report) => report.info);
    find("merges").hidden = this.#filters.length < 2;
    const item = (report: FileReport): HTMLElement =>
      h(
        "li",
        {},
        h("div", {}, h("b", {}, report.name), " ", h("small", { class: report.error && "problem" }, describe(report))),
        report.info &&
          button("Download", () => this.#download([report], "union"), {
            "aria-label": `Download the filter of ${report.name}`,
          }),
        button("Remove", () => this.#remove(report.name), { "aria-label": `Remove ${report.name}` }),
      );
    fill(find("file-list"), ...reports.map(item));
  }

  #download(reports: FileReport[], operation: "union" | "intersect"): void {
    const names = reports.map(({ name }) => name);
    const stem = names.length > 1 ? operation : names[0]?.replace(/\.[^.]*(\.gz)?$/, "");
    const download = `${stem}.${reports[0]?.info?.format === "umbel" ? "bloom" : "bin"}`;
    this.#track("Saving", async (watch) => {
      const href = URL.createObjectURL(
        await this.#journal.ask((link) => link.call("saveFiles", names, operation), watch),
      );
      h("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  #track(doing: string, work: (watch: Watch) => Promise<void>): Promise<boolean> {
    return this.#status.track(doing, work, () => this.#track(doing, work));
  }
}

function describe({ error, info, lines, like }: FileReport): string {
  if (!info) return error ?? "not read yet";
  const facts = [
    lines ? counted(lines.keys, "key") : `${info.format} filter`,
    `${count(info.bytes)} bytes as a filter`,
  ];
  if (like) facts.push(`built like ${like}, so that they combine`);
  if (lines?.spaced) facts.push(`${count(lines.spaced)} with space around them, which Trim would drop`);
  if (info.keys === "unrecorded") facts.push("choose its key encoding before you look up or add keys");
  return facts.join(" · ");
}

function sample(name: string, first: number, last: number): File {
  return new File([Array.from({ length: last - first + 1 }, (_, i) => `visitor-${first + i}\n`).join("")], name);
}
