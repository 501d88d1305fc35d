import { TAG } from "./element.js";
import { scriptOf } from "./script.js";

/** What site generators make of a code block whose language or class is "umbel". */
const FENCES = "div.language-umbel, div.highlight-umbel, pre.language-umbel, pre.umbel, pre:has(> code.language-umbel)";

/** Shows a playground in place of each such block, now and after any client-side navigation. */
export function watchFences(): void {
  const playgrounds = new Map<HTMLElement, HTMLElement>();

  const scan = (): void => {
    for (const [block, playground] of playgrounds) {
      if (block.isConnected) continue;
      playground.remove();
      playgrounds.delete(block);
    }
    for (const block of document.querySelectorAll<HTMLElement>(FENCES)) {
      if (block.closest(TAG) || block.parentElement?.closest(FENCES)) continue;
      const playground = playgrounds.get(block) ?? cover(block);
      playgrounds.set(block, playground);
      const script = scriptOf(block);
      if (playground.textContent !== script) playground.textContent = script;
    }
  };

  new MutationObserver(scan).observe(document, { childList: true, subtree: true });
  scan();
}

function cover(block: HTMLElement): HTMLElement {
  const playground = document.createElement(TAG);
  if (block instanceof HTMLDivElement) {
    // A shadow root hides the block's children without touching them, which React insists on.
    playground.style.margin = "0";
    (block.shadowRoot ?? block.attachShadow({ mode: "open" })).replaceChildren(playground);
  } else {
    // A <pre> cannot have one.
    block.style.display = "none";
    block.after(playground);
  }
  return playground;
}
