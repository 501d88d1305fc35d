import { encoder } from "../api/input.js";
import type { Umbel } from "../api/umbel.js";
import type { Progress, Timing } from "./figures.js";

const KEYS = 1_000_000;

/** Times the JavaScript API, and then what `umbel bench` times. */
export function benchmark(umbel: Umbel, report: (progress: Progress) => void): void {
  const show = (timing: Timing): void => report({ label: "Measuring", done: Number.NaN, timing });

  const text = Array.from({ length: KEYS }, (_, i) => `user-${i}`).join("\n");
  const [keys, file] = [text.split("\n"), encoder.encode(text)];
  const filter = umbel.create({ n: KEYS });
  const ways: [name: string, add: () => unknown, check: () => unknown][] = [
    ["a file", () => filter.addLines(file), () => filter.hasLines(file)],
    ["an array", () => filter.addAll(keys), () => filter.hasAll(keys)],
    ["one by one", () => keys.every((key) => filter.add(key)), () => keys.every((key) => filter.has(key))],
  ];
  for (const [name, add, check] of ways) {
    const cells = Object.entries({ add, check }).map(([column, work]) => ({ column, value: medianTime(work) }));
    show({ table: "1,000,000 keys from JavaScript", unit: "ms", name, cells });
  }
  filter.release();

  umbel.host.call("benchmark", show);
}

function medianTime(work: () => unknown): number {
  const times = Array.from({ length: 3 }, () => {
    const start = performance.now();
    work();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[1] as number;
}
