import type { Engine, Watch } from "../remote/engine.js";
import { Journal } from "../remote/journal.js";
import type { Link } from "../remote/link.js";
import type { Entry, Transcript } from "../worker/figures.js";
import { h, verbatim } from "./dom.js";
import { Picture } from "./picture.js";
import { Status } from "./status.js";
import { TranscriptView } from "./transcript.js";

/** How long, in milliseconds, a script may run when nobody pressed a button for it. */
const PATIENCE = 3000;
const MOST_SUGGESTIONS = 3;
const LONGEST_KEY = 200;

let sessions = 0;

/** A session and the views of it. The page and the element each lay these out in their own way. */
export class Workbench {
  readonly editor = h("textarea", {
    ...verbatim,
    class: "editor",
    part: "editor",
    "aria-label": "Script",
    wrap: "off",
  });
  readonly transcript = new TranscriptView();
  readonly picture = new Picture(() => this.#redraw());
  readonly status = new Status();
  /** The lines that made the filters. */
  script = "";
  /** The names of the filters. */
  names: string[] = [];

  readonly #id = ++sessions;
  readonly #journal: Journal;
  #keys: string[] = [];

  constructor(engine: Engine) {
    this.#journal = new Journal(engine);
  }

  /** Runs a script from the start. An unattended one is stopped if it takes long. */
  run(script: string, unattended = false): Promise<boolean> {
    this.status.supersede();
    const work = (link: Link): Promise<Transcript> => link.call("run", this.#id, script, true);
    return this.status.track(
      "Running",
      async (tracked) => {
        const watch = { ...tracked, patience: unattended ? PATIENCE : 0 };
        const transcript = await this.#journal.restart(work, watch).catch((error: unknown) => {
          this.#drop();
          throw error;
        });
        this.#blank();
        await this.#show(script, transcript, watch);
      },
      () => this.run(script),
    );
  }

  /** Runs more lines on the filters as they stand. */
  continue(lines: string): Promise<boolean> {
    const work = (link: Link): Promise<Transcript> => link.call("run", this.#id, lines, false);
    return this.status.track(
      "Running",
      async (watch) => this.#show(lines, await this.#journal.append(work, watch), watch),
      () => this.continue(lines),
    );
  }

  /** Stops any work, and frees the filters until they are needed again. */
  suspend(): void {
    this.status.supersede();
    this.#journal.suspend((link) => link.call("close", this.#id));
  }

  /** Stops any work, and forgets the filters. */
  clear(): void {
    this.status.supersede();
    this.#drop();
  }

  #drop(): void {
    this.#journal.forget((link) => link.call("close", this.#id));
    this.#blank();
    this.picture.hide();
  }

  #blank(): void {
    this.script = "";
    this.names = [];
    this.#keys = [];
    this.transcript.clear();
    this.picture.focus = { sources: [], key: "" };
  }

  async #show(lines: string, transcript: Transcript, watch: Watch): Promise<void> {
    this.script += `${lines.replace(/\n$/, "")}\n`;
    this.transcript.append(transcript);
    for (const entry of transcript.entries) this.#follow(entry);
    this.picture.suggest(this.#keys.slice(-MOST_SUGGESTIONS));
    await this.#draw(watch);
  }

  /** Turns the picture to the filters that a command combined, or to the key that it used. */
  #follow({ line, text }: Entry): void {
    const [verb = "", ...args] = line.split(/[ \t]+/);
    const { sources, key } = this.picture.focus;
    if (text.startsWith("ERR") && text !== "ERR MISMATCH") return;
    if (/^(union|intersect)$/i.test(verb)) this.picture.focus = { sources: args.slice(1), key };
    else if (/^overlap$/i.test(verb)) this.picture.focus = { sources: args, key };
    else if (/^(add|check|probes)$/i.test(verb) && line.length <= LONGEST_KEY) {
      const used = line.replace(/^([^ \t]+[ \t]+){2}/, "");
      this.picture.focus = { sources, key: used };
      this.#keys = [...this.#keys.filter((other) => other !== used), used];
    }
  }

  async #draw(watch: Watch): Promise<void> {
    const scene = await this.#journal.ask((link) => link.call("draw", this.#id, this.picture.focus), watch);
    this.names = scene.names;
    this.picture.show(scene);
  }

  #redraw(): Promise<boolean> {
    return this.status.track(
      "Drawing",
      (watch) => this.#draw(watch),
      () => this.#redraw(),
    );
  }
}
