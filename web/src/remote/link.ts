import { bundledModule, once, read } from "../api/assets.js";
import { UmbelError } from "../api/errors.js";
import type { Progress } from "../worker/figures.js";
import type { Jobs } from "../worker/jobs.js";
import type { Request, Response } from "../worker/main.js";

interface Policy {
  createScriptURL(url: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

const workerScript = once(async () => {
  const url = new URL("umbel-worker.js", import.meta.url);
  const copy = await read(url, (bytes) => URL.createObjectURL(new Blob([bytes], { type: "text/javascript" })));
  // A strict policy may allow only the file. Only the copy works offline, or from another origin.
  const urls = url.origin === location.origin ? [url.href, copy] : [copy];
  const asItIs: Policy = { createScriptURL: (url) => url };
  const policy = typeof trustedTypes === "undefined" ? asItIs : trustedTypes.createPolicy("umbel", asItIs);
  return urls.map((url) => policy.createScriptURL(url));
});

interface Pending {
  resolve(result: unknown): void;
  reject(reason: unknown): void;
}

/** One worker, from its start until it is stopped. It takes one call at a time. */
export class Link {
  onProgress: ((progress: Progress) => void) | undefined;
  readonly #worker: Worker;
  #pending: Pending | undefined;
  #stopped: { reason: unknown } | undefined;

  static async open(): Promise<Link> {
    const [module, urls] = await Promise.all([bundledModule(), workerScript()]);
    let failure: unknown;
    for (const url of urls) {
      try {
        const link = new Link(url);
        await link.#send({ job: "start", args: [module] });
        return link;
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  private constructor(url: string) {
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Response>) => this.#receive(data);
    this.#worker.onerror = ({ message }) =>
      this.stop(new UmbelError("ERR LOAD", message || "the worker did not start; does worker-src allow it?"));
  }

  get alive(): boolean {
    return this.#stopped === undefined;
  }

  call<J extends keyof Jobs>(job: J, ...args: Parameters<Jobs[J]>): Promise<Awaited<ReturnType<Jobs[J]>>> {
    return this.#send({ job, args }) as Promise<Awaited<ReturnType<Jobs[J]>>>;
  }

  /** Ends the worker, whatever it is doing. The call under way fails with `reason`. */
  stop(reason: unknown): void {
    this.#stopped ??= { reason };
    this.#worker.terminate();
    this.#pending?.reject(reason);
  }

  #send(request: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#stopped) throw this.#stopped.reason;
      this.#pending = { resolve, reject };
      this.#worker.postMessage(request);
    });
  }

  #receive(response: Response): void {
    if ("progress" in response) this.onProgress?.(response.progress);
    else if ("result" in response) this.#pending?.resolve(response.result);
    else {
      const error = new UmbelError(response.failure.code, response.failure.explanation);
      if (error.code === "ERR DEAD" || error.code === "ERR LOAD") this.stop(error);
      else this.#pending?.reject(error);
    }
  }
}
