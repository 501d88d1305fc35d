import { explain, UmbelError } from "../api/errors.js";
import { Handle } from "../api/handle.js";
import { encoder, utf16Decoder } from "../api/input.js";
import type { Umbel } from "../api/umbel.js";

type Chunks = ReadableStream<Uint8Array<ArrayBuffer>>;

/** Enough for any filter's header, and for Go to tell what else a file is. */
const HEAD = 4096;

const headOf = async (file: Blob): Promise<Uint8Array> => new Uint8Array(await file.slice(0, HEAD).arrayBuffer());

const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Tells a filter from a file of keys. It throws if the file is neither. */
export async function identify(umbel: Umbel, file: File): Promise<"filter" | "keys"> {
  const head = await headOf(file);
  return isGzip(head) || utf16Decoder(head) ? "keys" : umbel.host.call("identify", head, file.size);
}

/** Gives the keys of a file, which may be gzipped or UTF-16, to a filter or a sketch. */
export async function readKeys(
  file: File,
  target: Handle,
  onRead: (bytes: number) => void,
): Promise<{ keys: number; spaced: number }> {
  let chunks: Chunks = file.stream().pipeThrough(
    new TransformStream({
      transform(chunk, next): void {
        onRead(chunk.length);
        next.enqueue(chunk);
      },
    }),
  );
  const gzipped = isGzip(await headOf(file));
  if (gzipped) chunks = chunks.pipeThrough(new DecompressionStream("gzip"));

  const reader = new Handle(target.host, target.call("newReader"));
  try {
    await chunks.pipeThrough(toUtf8()).pipeTo(new WritableStream({ write: (chunk) => reader.call("read", chunk) }));
    return reader.call("read");
  } catch (cause) {
    if (!gzipped || cause instanceof UmbelError) throw cause;
    const advice = "the browser reads gzip files only if they are whole, and in one piece; unpack it first";
    throw new UmbelError("ERR SYNTAX", `${advice} (${explain(cause)})`, { cause });
  } finally {
    reader.release();
  }
}

/** Converts UTF-16, and leaves any other bytes as they are. */
function toUtf8(): TransformStream<Uint8Array, Uint8Array> {
  let decoder: TextDecoder | undefined;
  let first = true;
  return new TransformStream({
    transform(chunk, next): void {
      if (first) decoder = utf16Decoder(chunk);
      first = false;
      next.enqueue(decoder ? encoder.encode(decoder.decode(chunk, { stream: true })) : chunk);
    },
    flush(): void {
      decoder?.decode(); // throws if the file ends within a character
    },
  });
}
