import { pipeline, Readable, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import type { HttpRequest } from '../../domain/http.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';

type Chunks = AsyncIterable<Buffer>;

/** Since Node 22.15. */
const { createZstdDecompress } = zlib as { createZstdDecompress?(): Transform };

/** Servers send `deflate` both with zlib's header, whose first byte ends in 8, and without. */
function decoderFor(encoding: string, first: Buffer): Transform | undefined {
  if (encoding === 'gzip' || encoding === 'x-gzip') return zlib.createGunzip();
  if (encoding === 'br') return zlib.createBrotliDecompress();
  if (encoding === 'deflate') return ((first[0] ?? 0) & 0x0f) === 8 ? zlib.createInflate() : zlib.createInflateRaw();
  if (encoding === 'zstd' && createZstdDecompress) return createZstdDecompress();
  // Passing these on would freeze unreadable bytes. Any other label, such as `utf-8`, is a server's slip.
  if (/^(zstd|(x-)?compress|dc[bz])$/.test(encoding)) throw new Error(`its ${encoding} encoding cannot be decoded`);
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

/** A request with its body decompressed, or as it is where that fails: the server is the judge of it. */
export async function decodeRequest(request: HttpRequest): Promise<HttpRequest> {
  const { 'content-encoding': encoding, 'content-length': _, ...headers } = request.headers;
  return buffer(decodeBody(Readable.from([request.body]), encoding)).then(
    (body) => ({ ...request, headers, body }),
    () => request,
  );
}
