import { explain, UmbelError } from "./errors.js";

declare const process: {
  getBuiltinModule(id: "node:fs/promises"): { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
};

/** Remembers what `get` resolves to. A failure is forgotten, so that the next call tries again. */
export function once<T>(get: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= get().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

/** Gives a file's bytes to `use`. It never looks at the MIME type, which servers often get wrong. */
export async function read<T>(url: URL, use: (bytes: BufferSource) => T | Promise<T>): Promise<T> {
  try {
    // An import of node:fs would trip the bundlers of browser code.
    if (url.protocol === "file:") return await use(await process.getBuiltinModule("node:fs/promises").readFile(url));
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await use(await response.arrayBuffer());
  } catch (cause) {
    throw new UmbelError("ERR LOAD", `could not load ${url}: ${explain(cause)}`, { cause });
  }
}

export const compile = (url: URL): Promise<WebAssembly.Module> => read(url, WebAssembly.compile);

/** The module that lies beside this script. */
export const bundledModule = once(() => compile(new URL("umbel.wasm", import.meta.url)));
