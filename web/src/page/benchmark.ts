import { Engine } from "../remote/engine.js";
import { fill, h } from "../view/dom.js";
import { Status } from "../view/status.js";
import type { Progress, Timing } from "../worker/figures.js";
import { find } from "./find.js";

/** Runs the benchmark on request, and shows each row as it comes. */
export function startBenchmark(): void {
  const engine = new Engine();
  const status = new Status();

  function run(): void {
    const tables = new Map<string, HTMLTableSectionElement>();
    const onProgress = ({ timing }: Progress): void => {
      if (!timing) return;
      const body = tables.get(timing.table) ?? addTable(timing);
      tables.set(timing.table, body);
      const cells = timing.cells.map(({ value }) =>
        h("td", {}, value.toLocaleString("en", { maximumSignificantDigits: 3 })),
      );
      body.append(h("tr", {}, h("th", { scope: "row" }, timing.name), ...cells));
    };
    status.supersede();
    fill(find("timings"));
    status.track(
      "Measuring",
      ({ signal }) => engine.run((link) => link.call("benchmark"), { signal, onProgress }),
      run,
    );
  }

  find("measure").after(status.element);
  find("measure").addEventListener("click", run);
}

function addTable({ table, unit, cells }: Timing): HTMLTableSectionElement {
  const body = h("tbody");
  const head = h(
    "tr",
    {},
    ...[unit, ...cells.map(({ column }) => column)].map((text) => h("th", { scope: "col" }, text)),
  );
  find("timings").append(
    h("div", { class: "card" }, h("table", {}, h("caption", {}, table), h("thead", {}, head), body)),
  );
  return body;
}
