// Moves keys into Go's memory. Strings go as TextEncoder writes them, so a lone surrogate is U+FFFD.

import { UmbelError } from "./errors.js";
import type { Handle } from "./handle.js";
import { asBytes, encoder, typeName, wrongType } from "./input.js";
import type { Key } from "./types.js";

/** What the lengths of a batch count; see wasm/direct.go. */
const Form = { ascii: 0, utf8: 1, binary: 2 } as const;

/** A loop copies ASCII keys up to this length faster than a call to the encoder. */
const SHORT = 64;
/** The most bytes that UTF-8 takes for one UTF-16 code unit. */
const WIDEST = 3;

/** Adds or checks one key. `index` is its place in the caller's array, for errors. */
export function probeOne(filter: Handle, integers: boolean, key: Key, add: boolean, index = -1): boolean {
  if (typeof key !== "string") {
    if (key instanceof Uint8Array) return probeBinary(filter, key, add, index);
    key = decimal(key, integers, index);
  }
  const { host } = filter;
  const { text } = host.shared;
  if (key.length * WIDEST > text.length) return filter.call("longKey", encoder.encode(key), false, add, index);
  const size = copyAscii(key, text) ? key.length : encoder.encodeInto(key, text).written;
  let result: number;
  try {
    result = add ? host.direct.add(filter.id, size) : host.direct.has(filter.id, size);
  } catch (error) {
    throw host.die(error);
  }
  if (result < 0) host.fail(index);
  return result === 1;
}

function copyAscii(key: string, text: Uint8Array): boolean {
  if (key.length > SHORT) return false;
  let all = 0;
  for (let i = 0; i < key.length; i++) {
    const unit = key.charCodeAt(i);
    text[i] = unit;
    all |= unit;
  }
  return all < 0x80;
}

function decimal(key: unknown, integers: boolean, index: number): string {
  if (integers && (typeof key === "bigint" || Number.isSafeInteger(key))) return String(key);
  const reason =
    integers && typeof key === "number"
      ? `key ${key} is not an exact integer; past 2^53, use a bigint or a string`
      : `a key of this filter must be ${integers ? "an integer, " : ""}a string or a Uint8Array, not ${typeName(key)}`;
  throw new UmbelError("ERR SYNTAX", index < 0 ? reason : `at index ${index}: ${reason}`);
}

function probeBinary(filter: Handle, key: Uint8Array, add: boolean, index: number): boolean {
  const { text, ints } = filter.host.shared;
  if (key.length > text.length) return filter.call("longKey", asBytes(key), true, add, index);
  text.set(key);
  ints[0] = key.length;
  probeBatch(filter, 1, Form.binary, add, index);
  return filter.host.shared.found[0] === 1;
}

function probeBatch(filter: Handle, count: number, form: number, add: boolean, first: number): void {
  const { host } = filter;
  let result: number;
  try {
    result = host.direct.batch(filter.id, count, form, Number(add));
  } catch (error) {
    throw host.die(error);
  }
  if (result < 0) host.fail(first);
}

/** Returns the keys as an array, and refuses one string, whose characters would pass for keys. */
export function asKeys(keys: Iterable<Key>): readonly Key[] {
  if (Array.isArray(keys)) return keys;
  if (typeof keys === "string" || keys instanceof Uint8Array || !keys?.[Symbol.iterator]) {
    throw wrongType("an array or other iterable of keys", keys);
  }
  return Array.from(keys);
}

/** Checks the keys into `found`, or adds them if there is none. Runs of strings go in one call. */
export function probeAll(filter: Handle, integers: boolean, keys: readonly Key[], found?: Uint8Array): void {
  for (let from = 0; from < keys.length; ) {
    const { text, ints } = filter.host.shared;
    const count = measureStrings(keys, from, ints, text.length / WIDEST);
    if (count === 0) {
      const maybe = probeOne(filter, integers, keys[from] as Key, !found, from);
      if (found) found[from] = Number(maybe);
      from++;
      continue;
    }
    // The separator keeps the halves of a surrogate pair in two keys apart.
    const joined = keys.slice(from, from + count).join("\n");
    const { written } = encoder.encodeInto(joined, text);
    probeBatch(filter, count, written === joined.length ? Form.ascii : Form.utf8, !found, from);
    found?.set(filter.host.shared.found.subarray(0, count), from);
    from += count;
  }
}

/** Writes the lengths of the strings that start at `from`, as many as fit, and returns how many. */
function measureStrings(keys: readonly Key[], from: number, lengths: Uint32Array, room: number): number {
  const most = Math.min(lengths.length, keys.length - from);
  let units = 0;
  for (let i = 0; i < most; i++) {
    const key = keys[from + i];
    if (typeof key !== "string") return i;
    units += key.length + 1;
    if (units > room) return i;
    lengths[i] = key.length;
  }
  return most;
}
