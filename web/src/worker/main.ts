// The worker gets the compiled module, and then one request at a time.

import { explain, type Failure, UmbelError } from "../api/errors.js";
import { load } from "../api/umbel.js";
import type { Progress } from "./figures.js";
import { Jobs } from "./jobs.js";

export type Request = { job: "start"; args: [WebAssembly.Module] } | { job: keyof Jobs; args: unknown[] };
export type Response = { progress: Progress } | { result: unknown } | { failure: Failure };

const respond = (response: Response): void => postMessage(response);

let jobs: Jobs;

async function perform({ job, args }: Request): Promise<unknown> {
  if (job !== "start") return Reflect.apply(jobs[job], jobs, args);
  jobs = new Jobs(await load({ wasm: args[0] }), (progress) => respond({ progress }));
  return undefined;
}

addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  try {
    respond({ result: await perform(data) });
  } catch (error) {
    // After an error that nobody foresaw, the page should not trust this worker.
    respond({ failure: { code: error instanceof UmbelError ? error.code : "ERR DEAD", explanation: explain(error) } });
  }
});
