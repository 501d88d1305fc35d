import { encoder } from "../api/input.js";
import type { Session } from "../api/session.js";
import type { Umbel } from "../api/umbel.js";
import { benchmark } from "./benchmark.js";
import type { FileOptions, FileReport, Focus, Plan, Progress, Scene, Transcript, Verb } from "./figures.js";
import { Shelf } from "./shelf.js";

/** All that a page can ask of its worker. */
export class Jobs {
  readonly #umbel: Umbel;
  readonly #report: (progress: Progress) => void;
  readonly #sessions = new Map<number, Session>();
  readonly #shelf: Shelf;

  constructor(umbel: Umbel, report: (progress: Progress) => void) {
    this.#umbel = umbel;
    this.#report = report;
    this.#shelf = new Shelf(umbel, report);
  }

  run(session: number, script: string, afresh: boolean): Transcript {
    if (afresh) this.close(session);
    return this.#session(session).handle.call("transcript", encoder.encode(script));
  }

  draw(session: number, focus: Focus): Scene {
    return this.#session(session).handle.call("drawSession", focus);
  }

  close(session: number): void {
    this.#sessions.get(session)?.release();
    this.#sessions.delete(session);
  }

  verbs(): Verb[] {
    return this.#umbel.host.call("verbs");
  }

  plan(flags: Record<string, string>): Plan {
    return this.#umbel.host.call("plan", flags);
  }

  benchmark(): void {
    benchmark(this.#umbel, this.#report);
  }

  openFiles(files: File[], options: FileOptions): Promise<FileReport[]> {
    return this.#shelf.open(files, options);
  }

  drawFiles(focus: Focus): Scene {
    return this.#shelf.draw(focus);
  }

  saveFiles(names: string[], operation: "union" | "intersect"): Blob {
    return this.#shelf.save(names, operation);
  }

  #session(id: number): Session {
    const session = this.#sessions.get(id) ?? this.#umbel.session();
    this.#sessions.set(id, session);
    return session;
  }
}
