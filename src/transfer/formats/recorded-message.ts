import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import { InputError } from '../../domain/errors.ts';
import type { HeaderMap, HttpRequest, HttpResponse } from '../../domain/http.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { spellingOf } from '../../providers/fields.ts';

/** A request or response as a recorder wrote it down. `place` names it in a message. */
export interface Recorded {
  headers: [name: unknown, value: unknown][];
  body: Buffer;
  place: string;
}

type Decoder = (body: Buffer, options: zlib.ZlibOptions) => Buffer;

/** They describe the bytes on the wire, which recorders change. */
const TRANSPORT_HEADERS = new Set(['content-encoding', 'content-length', 'transfer-encoding']);
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

export function headerMap(pairs: Recorded['headers']): HeaderMap {
  const headers = new Map<string, string>();
  for (const [spelled, values] of pairs) {
    const name = spellingOf(spelled).toLowerCase();
    // This also drops HTTP/2's `:path`, which repeats the query string and any key in it.
    if (!TOKEN.test(name)) continue;
    for (const value of [values].flat().filter((each) => each !== null && each !== undefined)) {
      const joint = name === 'set-cookie' ? '\n' : ', ';
      const text = (value instanceof Buffer ? value.toString('latin1') : spellingOf(value))
        .trim()
        .replace(/\r?\n/g, joint)
        .replace(/[^\t\n -~\x80-\xff]/gu, '?');
      headers.set(name, headers.has(name) ? headers.get(name) + joint + text : text);
    }
  }
  return Object.fromEntries(headers);
}

/** Recorders often keep the header and store the body decoded, so the header alone proves nothing. */
function decode(body: Buffer, headers: HeaderMap, place: string): Buffer {
  const encoding = headers['content-encoding']?.toLowerCase() ?? '';
  const isUtf8Type = /json|event-stream|utf-?8/i.test(headers['content-type'] ?? '');
  const attempt = (decoder: Decoder, isCertain: boolean): Buffer | undefined => {
    try {
      return decoder(body, { maxOutputLength: LIMITS.bodyBytes });
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(place);
      if (!isCertain) return undefined;
      throw damaged(place, cause);
    }
  };
  const start = body.toString('hex', 0, 4);
  if (/gzip/.test(encoding) && start.startsWith('1f8b')) return attempt(zlib.gunzipSync, true) ?? body;
  if (/zstd/.test(encoding) && start === '28b52ffd') {
    const { zstdDecompressSync } = zlib as { zstdDecompressSync?: Decoder };
    if (zstdDecompressSync) return attempt(zstdDecompressSync, true) ?? body;
    throw new InputError(`${place}: its body is compressed with zstd. Import it with Node 22.15 or newer.`);
  }
  const decoders = /\bbr\b/.test(encoding)
    ? [zlib.brotliDecompressSync]
    : /deflate/.test(encoding)
      ? [zlib.inflateSync, zlib.inflateRawSync]
      : [];
  // Neither has a signature, and a decoder takes some plain texts for an empty stream.
  const decoded = decoders.map((decoder) => attempt(decoder, false)).find((each) => each?.length);
  if (!decoded && decoders.length > 0 && isUtf8Type && !isUtf8(body)) throw damaged(place);
  return decoded ?? body;
}

function damaged(place: string, cause?: unknown): InputError {
  return new InputError(`${place}: its compressed body is cut short or damaged. Record it again.`, { cause });
}

function tooLarge(place: string): InputError {
  return new InputError(`${place}: its body is over the limit of ${megabytes(LIMITS.bodyBytes)}. Remove this entry.`);
}

function messageOf({ headers: pairs, body, place }: Recorded): { headers: HeaderMap; body: Buffer } {
  if (body.length > LIMITS.bodyBytes) throw tooLarge(place);
  const headers = headerMap(pairs);
  return {
    headers: Object.fromEntries(Object.entries(headers).filter(([name]) => !TRANSPORT_HEADERS.has(name))),
    body: decode(body, headers, place),
  };
}

export function recordedRequest(method: unknown, url: unknown, recorded: Recorded): HttpRequest {
  if (typeof method !== 'string' || !/^[a-z-]+$/i.test(method))
    throw new InputError(`${recorded.place}: it has no usable method. Give one, such as GET.`);
  // The URL is not quoted: it may hold a key.
  if (typeof url !== 'string' || !/^https?:/i.test(url) || !URL.canParse(url))
    throw new InputError(`${recorded.place}: it has no usable URL. Write it in full, from http:// or https://.`);
  return { method: method.toUpperCase(), url: new URL(url).href.replace(/#.*/, ''), ...messageOf(recorded) };
}

export function recordedResponse(status: unknown, recorded: Recorded): HttpResponse {
  if (!/^[2-5]\d\d$/.test(spellingOf(status)))
    throw new InputError(`${recorded.place}: it has no status from 200 to 599. Add it, or remove this entry.`);
  return { status: Number(status), ...messageOf(recorded) };
}

/** Node's own decoder passes over what is not base64, which would turn damage into a plausible body. */
export function isBase64(text: unknown): text is string {
  const packed = typeof text === 'string' ? text.replace(/\s/g, '') : '!';
  return !/[^\w+/=-]|=[^=]/.test(packed) && packed.length % 4 !== 1;
}

export function fromBase64(text: unknown, place: string): Buffer {
  if (!isBase64(text)) throw new InputError(`${place}: its body is marked as base64 but is not. Record it again.`);
  return Buffer.from(text, 'base64');
}
