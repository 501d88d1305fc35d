import type { Overlap } from "../api/types.js";
import { type Child, h, svg } from "./dom.js";
import { count, percent } from "./format.js";

const [WIDTH, HEIGHT, RADIUS] = [200, 100, 46];

let diagrams = 0;

/** Draws two sets as circles whose areas, and shared area, are to scale. */
export function vennView([nameA = "", nameB = ""]: string[], estimates: Overlap): HTMLElement {
  const { a, b, union, overlap, jaccard } = estimates;
  if (union === Number.POSITIVE_INFINITY) {
    return h("p", { class: "note" }, `${nameA} OR ${nameB} is full, so their overlap cannot be estimated.`);
  }
  const most = Math.max(a, b, 1);
  const [r, s] = [RADIUS * Math.sqrt(a / most), RADIUS * Math.sqrt(b / most)];
  const apart = distance(r, s, (Math.PI * RADIUS ** 2 * overlap) / most);
  const x = (WIDTH - apart + r - s) / 2;
  const hatch = `umbel-hatch-${++diagrams}`;
  const circleB = { cx: x + apart, cy: HEIGHT / 2, r: s };
  const tile = { id: hatch, width: 5, height: 5, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  const shapes = [
    svg("pattern", tile, svg("path", { d: "M2 0V5" })),
    svg("circle", { class: "a", cx: x, cy: HEIGHT / 2, r }),
    svg("circle", { class: "b", ...circleB }),
    svg("circle", { fill: `url(#${hatch})`, ...circleB }),
    lens(x, r, s, apart),
  ];

  // Each figure is rounded on its own, so small ones would not seem to add up.
  const adds = Math.abs(a + b - union - overlap) <= overlap / 100;
  const term = (sign: string, value: number, name: string): Child[] => [
    adds && sign,
    h("span", {}, h("b", {}, count(value)), " ", h("small", {}, `in ${name} `)),
  ];
  const terms = [term("", a, nameA), term("+", b, nameB), term("−", union, "either"), term("≈", overlap, "both")];
  return h(
    "figure",
    { class: "venn" },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": "true" }, ...shapes),
    h(
      "figcaption",
      {},
      h("div", { class: adds ? "sum" : "sum apart" }, ...terms.flat()),
      h("small", {}, `Keys, estimated from bits. Jaccard ${percent(jaccard)}.`),
    ),
  );
}

function lens(x: number, r: number, s: number, apart: number): SVGElement {
  const middle = HEIGHT / 2;
  if (apart <= Math.abs(r - s) + 0.01) {
    return svg("circle", { class: "both", cx: r < s ? x : x + apart, cy: middle, r: Math.min(r, s) });
  }
  const along = (apart ** 2 + r ** 2 - s ** 2) / (2 * apart);
  const half = Math.sqrt(Math.max(r ** 2 - along ** 2, 0));
  const [top, bottom] = [`${x + along} ${middle - half}`, `${x + along} ${middle + half}`];
  const d = `M${top}A${r} ${r} 0 ${Number(along < 0)} 1 ${bottom}A${s} ${s} 0 ${Number(along > apart)} 1 ${top}`;
  return svg("path", { class: "both", d });
}

/** Finds, by bisection, how far apart two circles are when they share this area. */
function distance(r: number, s: number, area: number): number {
  let [near, far] = [Math.abs(r - s), r + s];
  while (far - near > 0.005) {
    const d = (near + far) / 2;
    const segment = (p: number, q: number): number => {
      const angle = 2 * Math.acos((d ** 2 + p ** 2 - q ** 2) / (2 * d * p));
      return (p ** 2 * (angle - Math.sin(angle))) / 2;
    };
    if (segment(r, s) + segment(s, r) > area) near = d;
    else far = d;
  }
  return near;
}
