import { InputError } from '../../domain/errors.ts';
import { isRecord, tryParseJson } from '../../domain/json.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { readPublished } from '../../providers/dates.ts';
import { type Fields, fieldsOf, recordsOf, spellingOf, textOf } from '../../providers/fields.ts';
import type { ImportedExchange, ReadOptions, TrafficFormat } from './format.ts';
import { fromBase64, recordedRequest, recordedResponse } from './recorded-message.ts';
import { STATED_FACTS } from './stated-facts.ts';

const statedFacts = knownKeys(STATED_FACTS).optional();

const headersOf = ({ headers }: Fields): [unknown, unknown][] =>
  recordsOf(headers).map(({ name, value }) => [name, value]);

/** Polly writes a binary body as a JSON array of chunks: in base64, or in hex before version 6. */
function contentOf({ text = '', encoding, _encoding, _isBinary }: Fields, place: string): Buffer {
  if (typeof text !== 'string') throw new InputError(`${place}: its "text" is not text. Save the HAR again.`);
  if ((encoding ?? _encoding) !== 'base64' && !_isBinary) return Buffer.from(text);
  const chunks = text.startsWith('[') ? tryParseJson(text) : undefined;
  const decode = (chunk: unknown): Buffer =>
    _isBinary ? Buffer.from(spellingOf(chunk), 'hex') : fromBase64(chunk, place);
  return Array.isArray(chunks) ? Buffer.concat(chunks.map(decode)) : decode(text);
}

function postDataOf(postData: Fields, place: string): Buffer {
  if (postData.text) return contentOf(postData, place);
  const fields = recordsOf(postData.params).map(({ name, value }): [string, string] => [
    spellingOf(name),
    spellingOf(value),
  ]);
  return Buffer.from(new URLSearchParams(fields).toString());
}

/** A browser's log holds much that is not a finished exchange. None of it may be frozen as an empty answer. */
function whyUnusable(request: Fields, response: Fields): string | undefined {
  const { text, size } = fieldsOf(response.content);
  const status = Number.parseInt(spellingOf(response.status), 10);
  if (/^(?!https?:)[\w-]+:/i.test(textOf(request.url) ?? '') || status === 101) return 'not HTTP';
  if (status <= 0 || response._error) return 'the request failed or was cancelled';
  if (text || request.method === 'HEAD') return undefined;
  if (status === 304) return 'answered from a cache that the file does not hold';
  const hadBody = Number(spellingOf(size)) > 0 || (status === 200 && text === undefined && size !== 0);
  return hadBody && !(status > 300 && status < 400) ? 'saved without its response body' : undefined;
}

function exchangeOf(entry: unknown, place: string, { skip }: ReadOptions): ImportedExchange[] {
  const { request, response, startedDateTime, _question, _provider, _samefacts } = fieldsOf(entry);
  if (!isRecord(request) || !isRecord(response))
    throw new InputError(`${place}: it needs a "request" and a "response". Fix or remove this entry.`);
  const reason = whyUnusable(request, response);
  if (reason) {
    skip(reason);
    return [];
  }
  const [asked, answered] = [`${place}.request`, `${place}.response`];
  const [postData, content] = [fieldsOf(request.postData), fieldsOf(response.content)];
  const exchange: ImportedExchange = {
    request: recordedRequest(request.method, request.url, {
      headers: headersOf(request),
      body: postDataOf(postData, asked),
      place: asked,
    }),
    // A browser logs the cached body with a 304, and a pipeline has no such cache.
    response: recordedResponse(response.status === 304 ? 200 : response.status, {
      headers: headersOf(response),
      body: contentOf({ ...content, text: content.text ?? '' }, answered),
      place: answered,
    }),
    capturedAt: readPublished(startedDateTime, new Date()) ?? undefined,
    question: textOf(_question),
    provider: textOf(_provider),
    stated: validate(statedFacts, _samefacts, `${place}._samefacts`),
  };
  for (const [{ headers }, { mimeType }] of [
    [exchange.request, postData],
    [exchange.response, content],
  ] as const) {
    if (/^[ -~]+\/[ -~]+$/.test(textOf(mimeType) ?? '')) headers['content-type'] ??= String(mimeType);
  }
  // HAR holds text already decoded, so the bytes are now UTF-8 whatever the server sent.
  const type = exchange.response.headers['content-type'];
  if (type && !content.encoding && !content._isBinary && !/charset="?utf-?8/i.test(type))
    exchange.response.headers['content-type'] = type.replace(/charset=[^;]+/i, 'charset=utf-8');
  return [exchange];
}

export const har: TrafficFormat = {
  name: 'HAR',
  recognises: (data) => isRecord(fieldsOf(data).log),
  read(data, place, options) {
    const { entries } = fieldsOf(fieldsOf(data).log);
    if (!Array.isArray(entries)) throw new InputError(`${place}: "log.entries" is not a list. Save the HAR again.`);
    return entries.flatMap((entry, index) => exchangeOf(entry, `${place}: log.entries[${index}]`, options));
  },
};
