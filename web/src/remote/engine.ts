import type { Progress } from "../worker/figures.js";
import { Link } from "./link.js";

export type Work<T> = (link: Link) => Promise<T>;

export interface Watch {
  /** Cancels the work. */
  signal?: AbortSignal;
  /** Cancels the work, with a TimeoutError, once it has run for so many milliseconds. */
  patience?: number;
  onProgress?: (progress: Progress) => void;
}

/** Runs work in a worker, in turn. Cancelling ends the worker, and the next work gets a new one. */
export class Engine {
  #link: Link | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  run<T>(work: Work<T>, watch: Watch = {}): Promise<T> {
    const { signal = new AbortController().signal } = watch;
    return new Promise((resolve, reject) => {
      let link: Link | undefined;
      const cancel = (reason: unknown): void => {
        link?.stop(reason);
        reject(reason);
      };
      const onAbort = (): void => cancel(signal.reason);
      signal.addEventListener("abort", onAbort);

      this.#queue = this.#queue.then(async () => {
        let timer: number | undefined;
        try {
          signal.throwIfAborted();
          if (!this.#link?.alive) this.#link = await Link.open();
          signal.throwIfAborted();
          link = this.#link;
          link.onProgress = watch.onProgress;
          if (watch.patience) timer = setTimeout(cancel, watch.patience, new DOMException("", "TimeoutError"));
          resolve(await work(link));
        } catch (error) {
          reject(error);
        } finally {
          clearTimeout(timer);
          signal.removeEventListener("abort", onAbort);
        }
      });
    });
  }
}
