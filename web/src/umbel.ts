/** Bloom filters that combine, for browsers, workers and Node. Start with `load()`. */

export { type ErrorCode, UmbelError } from "./api/errors.js";
export type { Filter } from "./api/filter.js";
export type { Session } from "./api/session.js";
export type * from "./api/types.js";
export { type LoadOptions, load, type Umbel } from "./api/umbel.js";
