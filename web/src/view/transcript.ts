import type { Entry, Transcript } from "../worker/figures.js";
import { h } from "./dom.js";
import { counted } from "./format.js";

const MOST_ENTRIES = 1000;

/** Lists commands with their replies, and an explanation beside each error. */
export class TranscriptView {
  readonly element = h("div", {
    class: "transcript",
    part: "replies",
    role: "log",
    "aria-label": "Replies",
    tabindex: 0,
  });

  clear(): void {
    this.element.replaceChildren();
  }

  append({ entries, earlier }: Transcript): void {
    const { element } = this;
    if (earlier > 0) element.append(h("div", { class: "comment" }, `… ${counted(earlier, "earlier line")}`));
    element.append(...entries.map(entryView));
    while (element.childElementCount > MOST_ENTRIES) element.firstElementChild?.remove();
    element.scrollTop = element.scrollHeight;
  }
}

function entryView({ line, text, explanation }: Entry): HTMLElement {
  if (text === "") return h("div", { class: "comment" }, line);
  const kind = explanation ? "error" : text === "OK" ? "plain" : "answer";
  return h(
    "div",
    { class: `entry ${kind}` },
    h("kbd", {}, line),
    " ",
    h("samp", { class: text.length > 32 && "long" }, ...replyView(text)),
    explanation && h("span", { class: "why" }, explanation),
  );
}

/** Sets the columns of HELP one above the other, since the console is narrower than a terminal. */
function replyView(text: string): (Node | string)[] {
  return text.split(/ {2,}(.*)\n?/).map((piece, i) => (i % 2 ? h("span", { class: "why" }, piece) : piece));
}
