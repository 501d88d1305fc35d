/** Reads the script in an element or a highlighted code block, without its indentation. */
export function scriptOf(block: Element): string {
  const code = block.querySelector("pre > code") ?? block.querySelector("pre") ?? block;
  return textOf(code)
    .replace(/^[ \t]+/gm, "")
    .replace(/^\n+|\n+$/g, "");
}

/** Is `textContent`, but knows that highlighters end lines with <br>, and add buttons and line numbers. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches("button, .linenos, .ln")) return "";
  return node.localName === "br" ? "\n" : Array.from(node.childNodes, textOf).join("");
}
