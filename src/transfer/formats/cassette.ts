import { InputError } from '../../domain/errors.ts';
import { NO_BODY } from '../../domain/http.ts';
import { isRecord } from '../../domain/json.ts';
import { readPublished } from '../../providers/dates.ts';
import { amountOf, type Fields, fieldsOf, listOf, spellingOf } from '../../providers/fields.ts';
import { bodyOf, headersOf } from './cassette-body.ts';
import type { ImportedExchange, TrafficFormat } from './format.ts';
import { fromBase64, headerMap } from './recorded-message.ts';
import { FAILED, LeftOut, readEntries, relabelAsUtf8, wholeExchange } from './whole-exchange.ts';

/** One of the VCR family. They all write a list of requests and responses, and differ in their names for the parts. */
interface Dialect {
  name: string;
  /** The key of the list. Left out where the file is the list. */
  list?: string;
  /** Tells it from a later dialect with the same list, by its first entry. */
  isOwn?(request: Fields, response: Fields): boolean;
  /** The response's body, where that takes more than `bodyOf`. */
  responseBody?(response: Fields, place: string): Buffer | undefined;
}

/** A body with no such key is an empty one, in the dialects that write nothing for an empty value. */
const orEmpty = (response: Fields, place: string): Buffer => bodyOf(response, place) ?? NO_BODY;

function phpBody(response: Fields, place: string): Buffer {
  const headers = headerMap(headersOf(response));
  const isBase64 = headers['content-type']?.includes('x-gzip') || headers['content-transfer-encoding'] === 'binary';
  return isBase64 ? fromBase64(response.body ?? '', place) : orEmpty(response, place);
}

const DIALECTS: Dialect[] = [
  { name: 'VCR.py', list: 'interactions', isOwn: (_request, response) => !('code' in response) },
  { name: 'go-vcr', list: 'interactions', responseBody: orEmpty },
  { name: 'Betamax', list: 'http_interactions', isOwn: (_request, response) => 'url' in response },
  {
    name: "R's vcr",
    list: 'http_interactions',
    isOwn: (_request, { status }) => status !== undefined && !fieldsOf(status).code,
    responseBody: orEmpty,
  },
  { name: 'Ruby VCR', list: 'http_interactions' },
  { name: 'ExVCR', isOwn: (request, response) => 'url' in request && 'status_code' in response },
  { name: 'PHP-VCR', isOwn: (request, response) => 'url' in request && 'status' in response, responseBody: phpBody },
];

function statusOf({ code, status_code, status }: Fields): unknown {
  // ExVCR keeps httpc's whole status line.
  if (Array.isArray(status_code)) return status_code[1];
  return code ?? status_code ?? (isRecord(status) ? (status.code ?? status.status_code) : status);
}

function exchangeOf(interaction: unknown, place: string, { responseBody = bodyOf }: Dialect): ImportedExchange {
  const { request, response, recorded_at } = fieldsOf(interaction);
  if (!isRecord(request) || !isRecord(response))
    throw new InputError(`${place}: it needs a "request" and a "response". Fix or remove this entry.`);
  if (response.type === 'error' || statusOf(response) === 0) throw new LeftOut(FAILED);
  const [asked, answered] = [`${place}.request`, `${place}.response`];
  const [sent, body] = [bodyOf(request, asked), responseBody(response, answered)];
  if (!body) throw new InputError(`${answered}: it has no body. Check that the file is whole, or remove this entry.`);
  // R's vcr saves only the parts of a request that it matches on.
  if (!sent && !request.headers && /^(post|put|patch)$/i.test(spellingOf(request.method)))
    throw new LeftOut('saved without its request body');
  const saved = (message: Fields, bytes: Buffer, at: string) => ({
    headers: headersOf(message),
    body: bytes,
    size: amountOf(message.content_length),
    place: at,
  });
  const exchange = wholeExchange({
    request: { method: request.method, url: request.uri ?? request.url, ...saved(request, sent ?? NO_BODY, asked) },
    response: { status: statusOf(response), ...saved(response, body, answered) },
  });
  const { string, encoding } = fieldsOf(response.body);
  const wasDecoded = typeof string === 'string' && encoding && !/ascii|binary|utf-?8/i.test(spellingOf(encoding));
  if (wasDecoded && body.equals(Buffer.from(string)) && body.length > string.length) relabelAsUtf8(exchange);
  return { ...exchange, capturedAt: readPublished(recorded_at, new Date()) ?? undefined };
}

function cassette(dialect: Dialect): TrafficFormat {
  const { name, list, isOwn } = dialect;
  const interactionsOf = (data: unknown): unknown => (list ? fieldsOf(data)[list] : data);
  return {
    name,
    exactNumbers: true,
    recognises(data) {
      if (list && !(list in fieldsOf(data))) return false;
      const { request, response } = fieldsOf(listOf(interactionsOf(data))[0]);
      return isOwn?.(fieldsOf(request), fieldsOf(response)) ?? true;
    },
    read(data, place, options) {
      const interactions = interactionsOf(data);
      if (!Array.isArray(interactions)) throw new InputError(`${place}: "${list}" is not a list. Record it again.`);
      return readEntries(interactions, `${place}: ${list ?? ''}`, options, (entry, at) =>
        exchangeOf(entry, at, dialect),
      );
    },
  };
}

export const CASSETTES: TrafficFormat[] = DIALECTS.map(cassette);
