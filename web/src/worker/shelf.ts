import { explain } from "../api/errors.js";
import type { Filter } from "../api/filter.js";
import { Handle } from "../api/handle.js";
import { asFlags } from "../api/input.js";
import type { Umbel } from "../api/umbel.js";
import type { FileOptions, FileReport, Focus, Progress, Scene } from "./figures.js";
import { identify, readKeys } from "./keyfile.js";

interface Item {
  file: File;
  report: FileReport;
}

/** The filters of the files that were dropped on the page, by file name. */
export class Shelf {
  readonly #umbel: Umbel;
  readonly #report: (progress: Progress) => void;
  readonly #filters = new Map<string, Filter>();

  constructor(umbel: Umbel, report: (progress: Progress) => void) {
    this.#umbel = umbel;
    this.#report = report;
  }

  /**
   * Replaces what is on the shelf. So that everything combines, key files are built like the
   * first filter file or, if there is none, each sized for the distinct keys of them all.
   */
  async open(files: File[], options: FileOptions): Promise<FileReport[]> {
    for (const filter of this.#filters.values()) filter.release();
    this.#filters.clear();

    const items = files.map((file): Item => ({ file, report: { name: file.name } }));
    const keyFiles: Item[] = [];
    await this.#each(items, async (item) => {
      if ((await identify(this.#umbel, item.file)) === "keys") keyFiles.push(item);
      else this.#keep(item, await this.#load(item.file, options));
    });
    if (keyFiles.length > 0) {
      const [like, model] = [...this.#filters][0] ?? [];
      const n = model ? 0 : await this.#count(keyFiles, options);
      const advance = this.#meter(keyFiles, "Adding the keys of", model ? 0 : 0.5, 1);
      await this.#each(keyFiles, async (item) => {
        const filter = model?.sibling() ?? this.#umbel.create({ n, ...options });
        try {
          item.report.lines = await readKeys(item.file, filter.handle, advance(item));
        } catch (error) {
          filter.release();
          throw error;
        }
        item.report.like = like;
        this.#keep(item, filter);
      });
    }
    return items.map((item) => item.report);
  }

  draw(focus: Focus): Scene {
    const ids = Array.from(this.#filters.values(), (filter) => filter.handle.id);
    return this.#umbel.host.call("drawFilters", [...this.#filters.keys()], ids, focus);
  }

  save(names: string[], operation: "union" | "intersect"): Blob {
    const [first, ...others] = names.map((name) => this.#filters.get(name)) as [Filter, ...Filter[]];
    if (others.length === 0) return new Blob([first.save()]);
    const result = first[operation](...others);
    try {
      return new Blob([result.save()]);
    } finally {
      result.release();
    }
  }

  /** Does the work for each file that is still good. One bad file does not hold up the others. */
  async #each(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
    for (const item of items.filter(({ report }) => !report.error)) {
      try {
        await work(item);
      } catch (error) {
        if (!this.#umbel.alive) throw error;
        item.report.error = explain(error);
      }
    }
  }

  #keep({ file, report }: Item, filter: Filter): void {
    this.#filters.set(file.name, filter);
    report.info = filter.info();
  }

  async #load(file: File, { keys }: FileOptions): Promise<Filter> {
    this.#report({ label: `Loading ${file.name}`, done: 0 });
    return this.#umbel.load(await file.arrayBuffer(), { keys });
  }

  async #count(keyFiles: Item[], options: FileOptions): Promise<number> {
    const { host } = this.#umbel;
    const flags = asFlags({ n: 1, ...options }, ["n", ...Object.keys(options)]);
    const sketch = new Handle(host, host.call("newSketch", flags));
    try {
      const advance = this.#meter(keyFiles, "Counting the keys of", 0, 0.5);
      await this.#each(keyFiles, (item) => readKeys(item.file, sketch, advance(item)));
      return sketch.call("bound");
    } finally {
      sketch.release();
    }
  }

  /** Reports one pass over the files, as progress from `from` to `to`. */
  #meter(items: Item[], doing: string, from: number, to: number): (item: Item) => (bytes: number) => void {
    const total = items.reduce((sum, { file }) => sum + file.size, 0);
    let read = 0;
    return ({ file }) =>
      (bytes) => {
        read += bytes;
        this.#report({ label: `${doing} ${file.name}`, done: from + ((to - from) * read) / total });
      };
  }
}
