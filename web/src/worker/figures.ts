// What the worker hands to the page. Every figure is worked out in Go; see wasm/page.go.

import type { Encoding, Format, Info, Overlap, Reply } from "../api/types.js";

export interface Entry extends Reply {
  line: string;
}

export interface Transcript {
  entries: Entry[];
  /** Lines before the entries, which ran but are not shown. */
  earlier: number;
}

export interface Verb {
  name: string;
  usage: string;
  help: string;
}

/** Which filters to trace bits to, and which key to look up. */
export interface Focus {
  sources: string[];
  key: string;
}

export interface Probe {
  position: number;
  column: number;
  set: boolean;
}

export interface Row {
  name: string;
  formula: string;
  info: Info;
  size: string;
  scale: "bits" | "parts" | "ranges";
  /** The share of each column that is set: only in source 0, 1 or 2; in several; in none. */
  columns: number[][];
  probes: Probe[];
  /** In the line layout, the bits of the key's block, as 0 and 1. */
  block: string;
  refusal: string;
}

export interface Scene {
  names: string[];
  sources: string[];
  rows: Row[];
  hidden: number;
  mismatch: string;
  overlap?: Overlap;
}

export interface Size {
  bytes: number;
  text: string;
}

export interface Plan {
  workers: number;
  parts: number;
  layout: string;
  k: number;
  textbookK: number;
  filter: Size;
  textbook: Size;
  part: Size;
  merge: Size;
  textbookMerge: Size;
  shuffle: Size;
  partition: boolean;
  advice: string;
  /** What merging moves, for each power of ten of workers. */
  curve: { workers: number; bytes: number }[];
}

export interface Timing {
  table: string;
  unit: string;
  name: string;
  cells: { column: string; value: number }[];
}

export interface FileOptions {
  p: string;
  format: Format;
  /** Unset until the user names one, because another library's file must never be guessed at. */
  keys: Encoding | undefined;
  trim: boolean;
}

export interface FileReport {
  name: string;
  error?: string;
  /** The rest is set if there is no error. */
  info?: Info;
  /** For a key file: its keys, and those of them with space around them. */
  lines?: { keys: number; spaced: number };
  /** The filter file that a key file was built to match. */
  like?: string;
}

export interface Progress {
  label: string;
  /** From 0 to 1. */
  done: number;
  timing?: Timing;
}
