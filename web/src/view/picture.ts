import type { Focus, Scene } from "../worker/figures.js";
import { blockView } from "./block.js";
import { button, type Child, fill, h, verbatim } from "./dom.js";
import { counted } from "./format.js";
import { ORIGINS, rowView } from "./row.js";
import { rulerView } from "./ruler.js";
import { vennView } from "./venn.js";

/** Filters as aligned rows, with fields to look up a key and to choose the pair. */
export class Picture {
  readonly #key = h("input", { ...verbatim, "aria-label": "Key to look up", placeholder: "type a key" });
  readonly #suggestions = h("span", { class: "suggestions" });
  readonly #rows = h("div", { class: "rows" });
  readonly #spoken = h("span", { class: "spoken", role: "status" });
  readonly #legend = h("div", { class: "legend" });
  readonly #pair = [h("select", { "aria-label": "First filter" }), h("select", { "aria-label": "Second filter" })];
  readonly #chooser = h("div", { class: "chooser" }, "Compare", this.#pair[0], "with", this.#pair[1]);
  readonly #overlap = h("div");
  readonly element = h(
    "div",
    { class: "picture", part: "picture", hidden: true },
    h("div", { class: "lookup" }, h("span", { "aria-hidden": "true" }, "Look up"), this.#key, this.#suggestions),
    this.#rows,
    this.#spoken,
    h("div", { class: "key-line" }, this.#legend, this.#chooser),
    this.#overlap,
  );
  readonly #redraw: () => Promise<unknown>;
  #sources: string[] = [];
  #drawing = false;
  #stale = false;

  /** `redraw` should call `show` with a scene for the current `focus`. */
  constructor(redraw: () => Promise<unknown>) {
    this.#redraw = redraw;
    this.#key.addEventListener("input", () => this.#refresh());
    this.#chooser.addEventListener("change", () => {
      this.#sources = this.#pair.map((select) => select.value);
      this.#refresh();
    });
  }

  get focus(): Focus {
    return { sources: this.#sources, key: this.#key.value };
  }

  set focus({ sources, key }: Focus) {
    this.#sources = sources;
    this.#key.value = key;
  }

  /** Offers keys to look up with one click. */
  suggest(keys: string[]): void {
    const choose = (key: string): void => {
      this.#key.value = key;
      this.#refresh();
    };
    fill(
      this.#suggestions,
      ...(keys.length > 1 ? keys : []).map((key) => button(key, () => choose(key), { "aria-label": `Look up ${key}` })),
    );
  }

  hide(): void {
    this.element.hidden = true;
  }

  show(scene: Scene): void {
    const { rows, sources, names, overlap } = scene;
    this.element.hidden = rows.length === 0;
    fill(
      this.#rows,
      rows[0] && rulerView(rows[0]),
      ...rows.map((row, i) => rowView(row, i < sources.length ? i : -1)),
      rows.length === 1 && rows[0] && blockView(rows[0]),
      scene.mismatch && h("p", { class: "note" }, `There is no OR and no AND of these, because ${scene.mismatch}.`),
      scene.hidden > 0 && h("p", { class: "note" }, `${counted(scene.hidden, "more filter")} not shown.`),
    );
    fill(this.#legend, ...legend(scene));
    fill(this.#overlap, overlap && vennView(sources, overlap));

    this.#chooser.hidden = names.length < 3;
    this.#pair.forEach((select, i) => {
      const choices = [...new Set([...names, ...sources])];
      fill(select, ...choices.map((name) => h("option", { value: name, selected: name === sources[i] }, name)));
    });
    this.#spoken.textContent = rows
      .filter((row) => row.probes.length > 0)
      .map((row) => `${row.formula || row.name}: ${row.probes.every((probe) => probe.set) ? "maybe" : "no"}`)
      .join(". ");
  }

  /** Redraws, but skips the keystrokes that come while the worker is busy. */
  async #refresh(): Promise<void> {
    this.#stale = true;
    if (this.#drawing) return;
    this.#drawing = true;
    while (this.#stale) {
      this.#stale = false;
      await this.#redraw();
    }
    this.#drawing = false;
  }
}

function legend({ rows, sources, mismatch }: Scene): Child[] {
  if (sources.length < 2 || mismatch) return [];
  const [a, b, c] = sources.map((name) => `from ${name}`);
  const labels = [a, b, c, c ? "from several" : "from both", "from elsewhere"];
  return labels.map(
    (label, i) =>
      rows.some((row) => row.columns.some((shares) => shares[i])) &&
      h("span", {}, h("i", { class: `swatch ${ORIGINS[i]}` }), label),
  );
}
