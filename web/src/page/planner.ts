import { explain } from "../api/errors.js";
import { Engine } from "../remote/engine.js";
import { fill, h } from "../view/dom.js";
import { count, counted } from "../view/format.js";
import type { Plan } from "../worker/figures.js";
import { chartView } from "./chart.js";
import { find } from "./find.js";

/** Shows the figures of `umbel plan` as the form is filled in. */
export function startPlanner(): void {
  const engine = new Engine();
  const form = find<HTMLFormElement>("plan-form");
  let plan: Plan | undefined;

  const drawChart = (): void => fill(find("plan-chart"), plan && chartView(plan, find("plan-chart").clientWidth));

  async function update(): Promise<void> {
    const flags = Object.fromEntries(new FormData(form)) as Record<string, string>;
    let problem = "";
    try {
      plan = await engine.run((link) => link.call("plan", flags));
      show(plan);
      drawChart();
    } catch (error) {
      problem = explain(error);
    }
    find("plan-problem").textContent = problem;
    // The last good figures keep their room, so that the page does not jump while a number is half typed.
    find("planner").classList.toggle("stale", problem !== "");
  }

  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("resize", drawChart);
  update();
}

function show(plan: Plan): void {
  const figure = (name: string, value: string, note: string, mark?: string): HTMLElement =>
    h(
      "div",
      {},
      h("dt", {}, mark && h("i", { class: mark }), name),
      h("dd", {}, h("b", {}, value), " ", h("small", {}, note)),
    );
  fill(
    find("plan-sizes"),
    figure("The filter", plan.filter.text, `${plan.layout} layout, k = ${plan.k}`),
    figure("Textbook minimum", plan.textbook.text, `k = ${plan.textbookK}`),
    figure("One part", plan.part.text, `of ${count(plan.parts)}`),
  );
  fill(
    find("plan-traffic"),
    figure(
      "Merging moves",
      plan.merge.text,
      `${counted(plan.workers, "full-size partial")}; textbook ${plan.textbookMerge.text}`,
      "merge",
    ),
    figure("Partitioning moves", plan.shuffle.text, "one hash for each key", "shuffle"),
  );
  const [choice = "", why] = plan.advice.split(/(?=:)/);
  fill(find("plan-advice"), h("b", {}, choice.charAt(0).toUpperCase() + choice.slice(1)), why, ".");
}
