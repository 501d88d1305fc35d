/**
 * Text, for the filter's encoding to read; an integer, for int64 and int32 filters;
 * or bytes that are already encoded, such as a raw digest for a hex filter.
 */
export type Key = string | number | bigint | Uint8Array;

export type Bytes = ArrayBuffer | ArrayBufferView;

export type Encoding = "text" | "hex" | "int64" | "int32" | "utf16";

export type Format = "umbel" | "guava" | "spark" | "bits-and-blooms";

/** How a filter reads keys. */
export interface KeyOptions {
  /** New filters default to "text". Another library's file takes no keys until this is given. */
  keys?: Encoding;
  /** 64 hex digits, as in a file for `--secret-file`. */
  secret?: string;
}

/** The flags of `umbel build`. */
export interface Config extends KeyOptions {
  /** Distinct keys, over all the filters that will be merged: 1e6, or "1M". */
  n: number | bigint | string;
  /** The false-positive rate: 0.001, or "0.1%". The default is 1%. */
  p?: number | string;
  /** Drop white space around each key. */
  trim?: boolean;
  seed?: number | bigint;
  format?: Format;
  /** Overrides the layout that the rate or the format chooses. */
  layout?: string;
}

/** A filter's parameters, and what its bits say. */
export interface Info {
  format: Format;
  layout: string;
  keys: Encoding | "unrecorded";
  trim: boolean;
  /** The size of the saved file. */
  bytes: number;
  m: number;
  k: number;
  setBits: number;
  fill: number;
  /** Distinct keys; Infinity if every bit is set. */
  estimate: number;
  /** Whether the bits came from an AND, which makes the estimate an upper bound. */
  intersection: boolean;
  /** The share of absent keys that now get a "maybe". */
  falsePositiveRate: number;
  /** The rate asked for, or 0 if none is known. */
  p: number;
  /** Whether the filter is full, or its rate is over twice `p`. */
  overfull: boolean;
}

/** Estimated numbers of keys. Each is Infinity if the filter it is read from is full. */
export interface Overlap {
  a: number;
  b: number;
  union: number;
  overlap: number;
  /** `overlap` over `union`; NaN if the union is full. */
  jaccard: number;
}

/** The answer to one command. */
export interface Reply {
  /** What `umbel run` prints, such as "MAYBE" or "ERR MISMATCH". */
  text: string;
  /** Why the command failed, or "" if it did not. */
  explanation: string;
}
