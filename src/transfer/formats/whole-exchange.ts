import type { HeaderMap } from '../../domain/http.ts';
import { tryParseJson } from '../../domain/json.ts';
import { amountOf, spellingOf } from '../../providers/fields.ts';
import type { ImportedExchange, ReadOptions } from './format.ts';
import { headerMap, type Recorded, recordedRequest, recordedResponse } from './recorded-message.ts';

/** Thrown for an entry that is no finished exchange. It is left out and counted, and the rest of the file is read. */
export class LeftOut extends Error {}

export const FAILED = 'the request failed or was cancelled';

interface Saved extends Recorded {
  /** How many bytes the file says that the body had, where its headers do not. */
  size?: number | undefined;
}

export interface SavedExchange {
  request: Saved & { method: unknown; url: unknown };
  response: Saved & { status: unknown };
}

/** A recorder that takes a secret out of a body leaves its length as it was. */
const REDACTION = /REDACTED|FILTERED|SCRUBBED|<[A-Z_]{3,}>|\*\*\*/;
const LONGEST_SECRETS = 4096;
const BYTE_ORDER_MARK = 3;

/** Also JSON Lines, and JSON as Python writes it. */
function isWholeJson(text: string): boolean {
  const parses = (json: string): boolean => tryParseJson(json.replace(/\b(NaN|Infinity)\b/g, '0')) !== undefined;
  const lastLine = text.slice(text.lastIndexOf('\n') + 1);
  return parses(text) || (lastLine.startsWith('{') && parses(lastLine));
}

/** `missing` is how many bytes fewer it has than the file says. */
function looksFinished(body: Buffer, missing: number): boolean {
  const text = body.toString().trim();
  const isRedacted = missing <= LONGEST_SECRETS && REDACTION.test(text);
  if (/^[[{]/.test(text)) return isWholeJson(text) || (/[\]}]$/.test(text) && isRedacted);
  return text.startsWith('<') ? /<\/(html|feed|rss)>$/i.test(text.slice(-10)) : isRedacted;
}

function isCutShort(saved: Saved, headers: HeaderMap, body: Buffer): boolean {
  const length = headers['content-encoding'] ? undefined : amountOf(headers['content-length']);
  const size = Math.max(saved.size ?? 0, length ?? 0);
  if (size > 0) return body.length + BYTE_ORDER_MARK < size && !looksFinished(body, size - body.length);
  const isJson = headers['content-type']?.includes('json') && /^\s*[[{]/.test(body.toString('latin1', 0, 64));
  return Boolean(isJson) && !looksFinished(body, 0);
}

/** Bytes that were decoded as text and written back hold U+FFFD for all that was not text. */
function isMangled(headers: HeaderMap, body: Buffer): boolean {
  const isBinary = /^(image\/(?!svg)|audio|video|font|application\/(pdf|g?zip|octet))/.test(
    headers['content-type'] ?? '',
  );
  const start = body.toString('utf8', 0, 4096);
  return (
    (isBinary || start.startsWith('\x1f')) && start.includes('\ufffd') && Buffer.from(body.toString()).equals(body)
  );
}

function checkBody(saved: Saved, body: Buffer, whose: 'request' | 'response', mustHaveOne = false): void {
  const headers = headerMap(saved.headers);
  const length = amountOf(headers['content-length']);
  if (saved.body.length === 0) {
    // A stream that the recorder passed on without keeping has no length to miss.
    const wasStreamed = headers['transfer-encoding'] || /json|event-stream/.test(headers['content-type'] ?? '');
    if (length || saved.size || (mustHaveOne && length === undefined && wasStreamed))
      throw new LeftOut(`saved without its ${whose} body`);
  } else if (isCutShort(saved, headers, body)) throw new LeftOut(`its ${whose} body was cut short`);
  else if (isMangled(headers, body))
    throw new LeftOut(`its ${whose} body is binary, and was damaged by saving it as text`);
}

/** `isOurs` is for our own export, which holds bodies just as they were served. */
export function wholeExchange({ request, response }: SavedExchange, isOurs = false): ImportedExchange {
  const [method, status] = [spellingOf(request.method).toUpperCase(), Number(spellingOf(response.status))];
  if (status === 101 || method === 'CONNECT') throw new LeftOut('not HTTP');
  if (status === 304 && !isOurs) throw new LeftOut('answered from a cache that the file does not hold');
  const exchange = {
    request: recordedRequest(request.method, request.url, request),
    response: recordedResponse(response.status, response),
  };
  if (isOurs) return exchange;
  // A client that follows a redirect with a GET keeps the first request's headers.
  if (method !== 'GET' && method !== 'HEAD') checkBody(request, exchange.request.body, 'request');
  const needsNoBody = method === 'HEAD' || status === 204 || (status > 300 && status < 400);
  if (!needsNoBody) checkBody(response, exchange.response.body, 'response', status === 200);
  return exchange;
}

/** Reads each entry of the list called `name`. */
export function readEntries(
  entries: unknown[],
  name: string,
  { skip }: ReadOptions,
  read: (entry: unknown, place: string) => ImportedExchange,
): ImportedExchange[] {
  return entries.flatMap((entry, index) => {
    try {
      return read(entry, `${name}[${index}]`);
    } catch (thrown) {
      if (!(thrown instanceof LeftOut)) throw thrown;
      skip(thrown.message);
      return [];
    }
  });
}

/** A body that was saved as decoded text is now UTF-8, whatever the server sent. */
export function relabelAsUtf8({ response: { headers } }: ImportedExchange): void {
  const type = headers['content-type'];
  if (type && !/charset="?utf-?8/i.test(type))
    headers['content-type'] = type.replace(/charset=[^;]+/i, 'charset=utf-8');
}
