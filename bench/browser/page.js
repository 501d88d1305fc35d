// Takes the steps that browser.go asks for: prepare a task, run it, inspect its answers.

import { BloomFilter } from "./node_modules/bloomfilter/bloomfilter.js";
import { load } from "./umbel/umbel.js";

let umbel;

/** Gives npm's bloomfilter the methods of Umbel's Filter, each as the fastest loop over its own. */
class Peer extends BloomFilter {
  addAll(keys) {
    for (let i = 0; i < keys.length; i++) this.add(keys[i]);
    return this;
  }

  hasAll(keys) {
    const found = new Uint8Array(keys.length);
    for (let i = 0; i < keys.length; i++) found[i] = +this.test(keys[i]);
    return found;
  }

  addLines(file) {
    const text = new TextDecoder().decode(file);
    for (let at = 0, end = 0; at < text.length; at = end + 1) {
      end = text.indexOf("\n", at);
      this.add(text.slice(at, end));
    }
    return this;
  }

  // The library's own union copies and validates every word, so this loop stands in for it.
  unionWith(other) {
    const [a, b] = [this.buckets, other.buckets];
    for (let i = 0; i < a.length; i++) a[i] |= b[i];
    return this;
  }

  popCount() {
    return this.countBits();
  }

  info() {
    return { m: this.m };
  }

  release() {}
}

const memory = new Map();
function once(key, make) {
  const name = JSON.stringify(key);
  if (!memory.has(name)) memory.set(name, make());
  return memory.get(name);
}

// The trip through JSON turns slices of one long string into strings of their own, side by side in memory.
const linesOf = (file) => JSON.parse(JSON.stringify(new TextDecoder().decode(file).trimEnd().split("\n")));

function readKeys(name) {
  return once(name, async () => {
    const file = new Uint8Array(await (await fetch(`keys/${name}`)).arrayBuffer());
    return { file, keys: linesOf(file) };
  });
}

const sum = (found) => found.reduce((total, one) => total + one, 0);

function expect(got, wanted, what) {
  if (got !== wanted) throw new Error(`${what}: got ${got}, and wanted ${wanted}`);
}

/** Returns a task's keys, a way to make its filter, and a full one. The peer is sized for Umbel's measured rate. */
function bench({ peer, keys, n, config }) {
  return once([peer, keys, config], async () => {
    const [members, strangers, blend] = await Promise.all(
      ["members", "strangers", "blend"].map((kind) => readKeys(`${keys}-${kind}`)),
    );
    let empty = () => umbel.create({ n, ...config });
    if (peer) {
      const { m, k } = BloomFilter.withTargetError(n, (await bench({ peer: false, keys, n, config })).facts.rate);
      empty = () => new Peer(m, k);
    }
    const full = empty().addAll(members.keys);
    const facts = { rate: sum(full.hasAll(strangers.keys)) / n, bitsPerKey: full.info().m / n };
    return { peer, n, members, blend, empty, full, facts, bytes: Math.round(full.info().m / 8) };
  });
}

// An operation has its units of work, an untimed start whose result goes to run, and a test of what run returns.

function adding(b, run) {
  let filter;
  const start = () => {
    filter?.release();
    filter = b.empty();
    return filter;
  };
  return { work: b.n, start, run, test: () => expect(sum(filter.hasAll(b.members.keys)), b.n, "keys found") };
}

function checking(b, run) {
  const test = (found) => {
    // On copies: the timed strings were twice as slow to read once a Set had been asked about them.
    const members = new Set(linesOf(b.members.file));
    expect(linesOf(b.blend.file).filter((key, i) => members.has(key) && !found[i]).length, 0, "members missed");
    expect(found.includes(0), true, "a stranger refused");
  };
  return { work: b.n, start: () => b.full, run, test };
}

/** Is for work on a filter's words, which takes too little time to measure once. `bits` counts what it gave. */
function overWords(b, run, bits) {
  const repeats = 20;
  const twin = b.empty().addAll(b.members.keys);
  const repeated = (filter) => {
    for (let i = 1; i < repeats; i++) {
      const made = run(filter, twin);
      if (made !== filter) made.release?.();
    }
    return run(filter, twin);
  };
  const test = (result) => expect(bits(result), twin.popCount(), "bits set");
  return { work: repeats * b.bytes, start: () => b.full, run: repeated, test };
}

const popCount = (filter) => filter.popCount();

const operations = {
  "add file": (b) => adding(b, (filter) => filter.addLines(b.members.file)),
  "add array": (b) => adding(b, (filter) => filter.addAll(b.members.keys)),
  "add bigints": (b) => {
    const numbers = b.members.keys.map(BigInt);
    return adding(b, (filter) => filter.addAll(numbers));
  },
  "check file": (b) => checking(b, (filter) => filter.hasLines(b.blend.file)),
  "check array": (b) => checking(b, (filter) => filter.hasAll(b.blend.keys)),
  // The peer's array methods are loops of single calls already.
  "add singly": (b) =>
    b.peer
      ? operations["add array"](b)
      : adding(b, (filter) => {
          const { keys } = b.members;
          for (let i = 0; i < keys.length; i++) filter.add(keys[i]);
        }),
  "check singly": (b) =>
    b.peer
      ? operations["check array"](b)
      : checking(b, (filter) => {
          const { keys } = b.blend;
          const found = new Uint8Array(keys.length);
          for (let i = 0; i < keys.length; i++) found[i] = +filter.has(keys[i]);
          return found;
        }),
  popcount: (b) => overWords(b, popCount, Number),
  "union in place": (b) => overWords(b, (filter, twin) => filter.unionWith(twin), popCount),
  union: (b) => overWords(b, (filter, twin) => filter.union(twin), popCount),
  overlap: (b) => ({
    ...overWords(b, (filter, twin) => filter.overlap(twin)),
    test: ({ jaccard }) => expect(jaccard, 1, "Jaccard index"),
  }),
  save: (b) =>
    overWords(
      b,
      (filter) => filter.save(),
      (file) => umbel.load(file).popCount(),
    ),
  load: (b) => {
    const file = b.full.save();
    return overWords(b, () => umbel.load(file), popCount);
  },
  start: () => ({
    work: 1,
    start() {},
    run: () => load({ wasm: "umbel/umbel.wasm" }),
    test: (fresh) => expect(fresh.run("INIT f 8 1"), "OK\n", "the reply"),
  }),
  "fetch and compile the module": () => ({
    work: 1,
    start() {},
    run: async () => WebAssembly.compile(await (await fetch("umbel/umbel.wasm")).arrayBuffer()),
    test: (module) => expect(WebAssembly.Module.exports(module).length > 0, true, "exports"),
  }),
  script: (b) => {
    const pairs = b.members.keys.slice(b.n / 2).map((key) => `ADD f ${key}\nCHECK f ${key}\n`);
    const script = `RESERVE f ${b.n} 0.01\n${pairs.join("")}`;
    const test = (replies) => expect(replies === `OK\n${"OK\nMAYBE\n".repeat(pairs.length)}`, true, "the right replies");
    return { work: b.n, start: () => script, run: (text) => umbel.run(text), test };
  },
};

const steps = {
  prepare: (operation) => operation.work,
  async run(operation) {
    const input = operation.start();
    const before = performance.now();
    const result = await operation.run(input);
    const took = performance.now() - before;
    if (result !== input) result?.release?.();
    return took;
  },
  async inspect(operation, b) {
    operation.test(await operation.run(operation.start()));
    return b.facts;
  },
};

let reply = {};
for (;;) {
  const { step, task } = await (await fetch("next", { method: "POST", body: JSON.stringify(reply) })).json();
  try {
    umbel ??= await load();
    const b = await bench(task);
    const operation = once(task, () => operations[task.operation](b));
    reply = { value: await steps[step](operation, b) };
  } catch (error) {
    reply = { error: error.stack };
  }
}
