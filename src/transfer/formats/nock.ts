import { stringifyExact } from '../../domain/exact-json.ts';
import { type Fields, fieldsOf, listOf, spellingOf } from '../../providers/fields.ts';
import type { ImportedExchange, TrafficFormat } from './format.ts';
import { headerMap } from './recorded-message.ts';
import { readEntries, wholeExchange } from './whole-exchange.ts';

/** An object, or Node's flat list of names and values in older fixtures. */
function pairsOf(headers: unknown): [unknown, unknown][] {
  if (!Array.isArray(headers)) return Object.entries(fieldsOf(headers));
  return headers.flatMap((name, at): [unknown, unknown][] => (at % 2 === 0 ? [[name, headers[at + 1]]] : []));
}

/** nock parses a JSON body, and writes a binary one in hex. */
function bodyOf(body: unknown, isHex: boolean): Buffer {
  if (isHex) return Buffer.from([body].flat().map(spellingOf).join(''), 'hex');
  return Buffer.from(typeof body === 'string' ? body : body === undefined ? '' : stringifyExact(body));
}

function exchangeOf(entry: Fields, place: string): ImportedExchange {
  const { scope, path, method, body, reqheaders, status, response, responseIsBinary } = entry;
  const headers = pairsOf(entry.rawHeaders ?? entry.headers);
  const isChunks = Boolean(headerMap(headers)['content-encoding']) && Array.isArray(response);
  const sent = pairsOf(reqheaders);
  // It saves no request headers by default, and a form is matched by its fields only under this type.
  if (sent.length === 0 && /^[\w%.[\]-]+=[^\s{}"]*$/.test(spellingOf(body)))
    sent.push(['content-type', 'application/x-www-form-urlencoded']);
  return wholeExchange({
    request: { method, url: spellingOf(scope) + spellingOf(path), headers: sent, body: bodyOf(body, false), place },
    response: { status, headers, body: bodyOf(response, isChunks || responseIsBinary === true), place },
  });
}

export const nock: TrafficFormat = {
  name: 'nock',
  exactNumbers: true,
  recognises: (data) => ['scope', 'path', 'status'].every((key) => key in fieldsOf(listOf(data)[0])),
  read: (data, place, options) =>
    readEntries(listOf(data), `${place}: `, options, (entry, at) => exchangeOf(fieldsOf(entry), at)),
};
