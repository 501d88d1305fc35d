import type { Engine, Watch, Work } from "./engine.js";
import type { Link } from "./link.js";

/** Remembers the work that made some state in a worker, and does it again if that worker has gone. */
export class Journal {
  readonly #engine: Engine;
  #steps: Work<unknown>[] = [];
  #link: Link | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Runs work that replaces the state. If it fails, there is none. */
  restart<T>(work: Work<T>, watch: Watch): Promise<T> {
    return this.#engine.run((link) => {
      this.#steps = [];
      this.#link = link;
      return this.#record(link, work);
    }, watch);
  }

  /** Runs work that changes the state. If it is cancelled, it has changed nothing. */
  append<T>(work: Work<T>, watch: Watch): Promise<T> {
    return this.ask((link) => this.#record(link, work), watch);
  }

  /** Runs work that only reads the state. */
  ask<T>(work: Work<T>, watch: Watch): Promise<T> {
    return this.#engine.run(async (link) => {
      if (link !== this.#link) for (const step of this.#steps) await step(link);
      this.#link = link;
      return work(link);
    }, watch);
  }

  /** Runs work that frees the state, if a worker still holds it. The state comes back when it is next needed. */
  suspend(free: Work<unknown>): void {
    const holder = this.#link;
    this.#link = undefined;
    if (!holder?.alive) return;
    this.#engine.run(async (link) => link === holder && link !== this.#link && free(link)).catch(() => {});
  }

  /** Is `suspend`, for good. */
  forget(free: Work<unknown>): void {
    this.#steps = [];
    this.suspend(free);
  }

  async #record<T>(link: Link, work: Work<T>): Promise<T> {
    const result = await work(link);
    this.#steps.push(work);
    return result;
  }
}
