import { unzipSync } from 'node:zlib';
import { InputError } from '../../domain/errors.ts';
import { stringifyExact } from '../../domain/exact-json.ts';
import { isRecord } from '../../domain/json.ts';
import { LIMITS } from '../../domain/limits.ts';
import { type Fields, fieldsOf, listOf, spellingOf } from '../../providers/fields.ts';
import { fromBase64, headerMap } from './recorded-message.ts';
import { LeftOut } from './whole-exchange.ts';

/** Erlang's external form of a binary: a version, a tag, and four bytes of length. */
const ERLANG_BINARY = { start: '836d', headBytes: 6 };

export const headersOf = ({ headers }: Fields): [unknown, unknown][] => Object.entries(fieldsOf(headers));

function formOf(fields: unknown): Buffer {
  const pairs = Object.entries(fieldsOf(fields)).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, spellingOf(value)]),
  );
  return Buffer.from(new URLSearchParams(pairs).toString());
}

/** A JSON or form body that the recorder kept as a tree. */
function fromTree(tree: unknown, message: Fields): Buffer {
  const isForm = headerMap(headersOf(message))['content-type']?.includes('x-www-form-urlencoded');
  return isForm ? formOf(tree) : Buffer.from(stringifyExact(tree));
}

/** Ruby's VCR and Betamax name the encoding that a text was decoded from. Latin-1 gives back its bytes. */
function fromText(text: string, encoding: unknown): Buffer {
  const isLatin = /^(iso-?8859-1|latin-?1)$/i.test(spellingOf(encoding)) && !/[\u0100-\uffff]/.test(text);
  return Buffer.from(text, isLatin ? 'latin1' : 'utf8');
}

function fromGzip(packed: unknown, place: string): Buffer {
  try {
    return unzipSync(fromBase64(packed, place), { maxOutputLength: LIMITS.bodyBytes });
  } catch (cause) {
    throw new InputError(`${place}: its "raw_gzip" is damaged, or too large. Record it again.`, { cause });
  }
}

/** The ways in which a recorder wraps a body. Undefined for anything else. */
function unwrapped(wrapper: unknown, place: string): Buffer | undefined {
  const { string, encoding, base64_string, raw_gzip, fields, on_disk, file, state, args } = fieldsOf(wrapper);
  if (on_disk || file === true) throw new LeftOut('its body was written to a file, which the cassette does not hold');
  if (base64_string) return fromBase64(base64_string, place);
  if (raw_gzip) return fromGzip(raw_gzip, place);
  if (isRecord(fields) && Object.keys(fieldsOf(wrapper)).length === 1) return formOf(fields);
  if (typeof string === 'string') return fromText(string, encoding);
  if (string === null || string === false || base64_string === '') return Buffer.alloc(0);
  // Python pickles a BytesIO with its bytes first in its `state`, and an iterator with its chunks.
  const chunks = listOf(listOf(args ?? wrapper)[0]);
  if (chunks.length > 0 && chunks.every(Buffer.isBuffer)) return Buffer.concat(chunks);
  return [string, listOf(state)[0]].find(Buffer.isBuffer);
}

function fromErlang(packed: unknown, place: string): Buffer {
  const term = fromBase64(packed, place);
  if (term.toString('hex', 0, 2) === ERLANG_BINARY.start) return term.subarray(ERLANG_BINARY.headBytes);
  throw new InputError(`${place}: its body is an Erlang term, and not bytes. Remove this entry.`);
}

/** Undefined when the message has no place for a body at all. */
export function bodyOf(message: Fields, place: string): Buffer | undefined {
  // pydantic-ai's cassettes have `parsed_body`, old ones of httpx have `content`, and ExVCR's have `request_body`.
  if ('parsed_body' in message) return fromTree(message.parsed_body, message);
  const body = message.request_body || ('body' in message ? message.body : message.content);
  if (message.binary === true) return fromErlang(body, place);
  // PHP-VCR keeps a form apart.
  if (!body && isRecord(message.post_fields)) return formOf(message.post_fields);
  if (body === undefined || body instanceof Buffer) return body;
  if (body === null || typeof body === 'string') return Buffer.from(body ?? '');
  const bytes = unwrapped(body, place);
  if (bytes) return bytes;
  if (typeof body === 'object' && Object.keys(body).length === 0 && !('method' in message)) return Buffer.alloc(0);
  // VCR.py keeps what aiohttp was given to send.
  if ('method' in message && typeof body === 'object') return fromTree(body, message);
  throw new InputError(`${place}: its body is neither text nor binary. Put it in quotes, or record it again.`);
}
