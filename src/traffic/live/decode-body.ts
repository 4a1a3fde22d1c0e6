import { pipeline, Readable, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { LIMITS, megabytes } from '../../domain/limits.ts';

type Chunks = AsyncIterable<Buffer>;

/** Servers send `deflate` both with zlib's header, whose first byte ends in 8, and without. */
function decoderFor(encoding: string, first: Buffer): Transform | undefined {
  if (encoding === 'gzip' || encoding === 'x-gzip') return zlib.createGunzip();
  if (encoding === 'br') return zlib.createBrotliDecompress();
  if (encoding === 'deflate') return ((first[0] ?? 0) & 0x0f) === 8 ? zlib.createInflate() : zlib.createInflateRaw();
  return undefined;
}

async function* decoded(chunks: Chunks, encoding: string): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  if (first.done) return;
  const whole = (async function* (): Chunks {
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => iterator };
  })();
  const decoder = decoderFor(encoding, first.value);
  // An error reaches the reader through the decoder.
  yield* decoder ? pipeline(Readable.from(whole), decoder, () => {}) : whole;
}

/** A body as it arrives, decompressed. It throws if the body is cut short or grows past the limit. */
export async function* decodeBody(chunks: Chunks, contentEncoding: string | undefined): Chunks {
  const encodings = contentEncoding?.toLowerCase().split(/\s*,\s*/) ?? [];
  let size = 0;
  for await (const chunk of encodings.reduceRight(decoded, chunks)) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) {
      throw new Error(`the reply is over the limit of ${megabytes(LIMITS.bodyBytes)} for one body; ask for less`);
    }
    yield chunk;
  }
}
