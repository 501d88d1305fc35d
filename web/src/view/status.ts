import { explain } from "../api/errors.js";
import type { Watch } from "../remote/engine.js";
import type { Progress } from "../worker/figures.js";
import { button, fill, h } from "./dom.js";

/** Work that ends sooner than this, in milliseconds, shows nothing. */
const MOMENT = 200;

/** Shows work under way with a button to stop it, and how it failed with a button to try again. */
export class Status {
  readonly #message = h("span", { role: "status" });
  readonly #bar = h("progress", { hidden: true, "aria-label": "Progress" });
  readonly #action = h("span");
  readonly element = h("div", { class: "status" }, this.#message, this.#bar, this.#action);
  #controller = new AbortController();
  #running = new Set<symbol>();

  /** Resolves to whether the work was finished. */
  async track(doing: string, work: (watch: Watch) => Promise<unknown>, again: () => unknown): Promise<boolean> {
    const [job, running] = [Symbol(), this.#running];
    const { signal } = this.#controller;
    let label = doing;
    const onProgress = (progress: Progress): void => {
      if (Number.isFinite(progress.done)) this.#bar.value = progress.done;
      if (label !== progress.label && !this.#bar.hidden) this.#message.textContent = `${progress.label}…`;
      label = progress.label;
    };
    if (running.add(job).size === 1) this.say("");
    const timer = setTimeout(() => {
      this.say(`${label}…`, "Stop", () => this.#stop());
      this.#bar.hidden = false;
    }, MOMENT);
    try {
      await work({ signal, onProgress });
      if (running.size === 1 && !signal.aborted) this.say("");
      return true;
    } catch (error) {
      if (running === this.#running) this.#explain(error, again);
      return false;
    } finally {
      clearTimeout(timer);
      running.delete(job);
    }
  }

  /** Cancels all work without a word, because other work replaces it. */
  supersede(): void {
    this.#stop();
    this.#running = new Set();
    this.say("");
  }

  say(message: string, action?: string, onAction?: () => unknown): void {
    const focused = this.element.matches(":focus-within");
    this.element.classList.remove("failed");
    this.#message.textContent = message;
    this.#bar.hidden = true;
    this.#bar.removeAttribute("value");
    const next = action && onAction && button(action, onAction);
    fill(this.#action, next);
    if (focused && next) next.focus();
  }

  #stop(): void {
    this.#controller.abort();
    this.#controller = new AbortController();
  }

  #explain(error: unknown, again: () => unknown): void {
    const name = error instanceof DOMException && error.name;
    if (name === "AbortError") this.say("Stopped.", "Start again", again);
    else if (name === "TimeoutError")
      this.say("This script is a long one, so it was stopped.", "Run it to the end", again);
    else {
      this.say(`That did not work: ${explain(error)}`, "Try again", again);
      this.element.classList.add("failed");
    }
  }
}
