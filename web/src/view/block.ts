import type { Row } from "../worker/figures.js";
import { type Child, h } from "./dom.js";

/** Magnifies the one cache line that holds all of a key's bits, a word to a line. */
export function blockView({ block, probes }: Row): Child {
  if (block === "") return false;
  const probed = new Set(probes.map((probe) => probe.position % block.length));
  const bits = Array.from(block, (digit, i) => {
    const classes = [digit === "1" && "set from-a", probed.has(i) && (digit === "1" ? "probed" : "probed decided")];
    return h("i", { class: classes.filter(Boolean).join(" ") });
  });
  return h(
    "figure",
    { class: "block" },
    h("div", { class: "cells", "aria-hidden": "true" }, ...bits),
    h("figcaption", {}, h("small", {}, "The key’s block, magnified: eight words, and one probe in each.")),
  );
}
