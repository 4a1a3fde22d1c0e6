import { InputError } from '../../domain/errors.ts';
import { isRecord, tryParseJson } from '../../domain/json.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { readPublished } from '../../providers/dates.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, spellingOf, textOf } from '../../providers/fields.ts';
import type { ImportedExchange, ReadOptions, TrafficFormat } from './format.ts';
import { fromBase64 } from './recorded-message.ts';
import { STATED_FACTS } from './stated-facts.ts';
import { FAILED, LeftOut, readEntries, relabelAsUtf8, type SavedExchange, wholeExchange } from './whole-exchange.ts';

const statedFacts = knownKeys(STATED_FACTS).optional();

function headersOf({ headers }: Fields, { mimeType }: Fields): [unknown, unknown][] {
  const pairs = recordsOf(headers).map(({ name, value }): [unknown, unknown] => [name, value]);
  const hasType = pairs.some(([name]) => spellingOf(name).toLowerCase() === 'content-type');
  return !hasType && /^[ -~]+\/[ -~]+$/.test(textOf(mimeType) ?? '') ? [...pairs, ['content-type', mimeType]] : pairs;
}

/** Playwright saves a body as a file of its own, and names it by its hash in older traces. */
function fileOf({ _file, _sha1 }: Fields): string | undefined {
  return textOf(_file) ?? (typeof _sha1 === 'string' ? `resources/${_sha1}` : undefined);
}

const isBytes = (content: Fields): boolean =>
  Boolean(fileOf(content) || content._isBinary || (content.encoding ?? content._encoding) === 'base64');

/** mitmproxy writes each byte that is not UTF-8 as a lone surrogate, as Python does. */
function bytesOfText(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const pieces = text.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) & 0xff) : Buffer.from(piece))),
  );
}

/** Polly writes a binary body as a JSON array of chunks: in base64, or in hex before version 6. */
function contentOf(content: Fields, place: string, { attachment }: ReadOptions): Buffer {
  const [file, text] = [fileOf(content), content.text ?? ''];
  if (file !== undefined) {
    const body = attachment?.(file);
    if (body) return body;
    throw new InputError(`${place}: its body is in "${file}", which is not in the HAR's folder or zip. Put it there.`);
  }
  if (typeof text !== 'string') throw new InputError(`${place}: its "text" is not text. Save the HAR again.`);
  if (!isBytes(content)) return bytesOfText(text);
  const chunks = text.startsWith('[') ? tryParseJson(text) : undefined;
  const decode = (chunk: unknown): Buffer =>
    content._isBinary ? Buffer.from(spellingOf(chunk), 'hex') : fromBase64(chunk, place);
  return Array.isArray(chunks) ? Buffer.concat(chunks.map(decode)) : decode(text);
}

function requestOf(request: Fields, place: string, options: ReadOptions): SavedExchange['request'] {
  const postData = fieldsOf(request.postData);
  const { method, url } = request;
  const saved = { method, url, place, headers: headersOf(request, postData) };
  if (postData.text || fileOf(postData)) return { ...saved, body: contentOf(postData, place, options) };
  const fields = recordsOf(postData.params).map(({ name, value }): [string, string] => [
    spellingOf(name),
    spellingOf(value),
  ]);
  // The fields of a multipart form do not give back its bytes, and Playwright embeds no binary upload.
  if (/^(multipart|application\/octet)/.test(spellingOf(postData.mimeType)))
    throw new LeftOut('saved without its request body');
  return { ...saved, body: Buffer.from(new URLSearchParams(fields).toString()), size: amountOf(request.bodySize) };
}

function responseOf(response: Fields, place: string, options: ReadOptions): SavedExchange['response'] {
  const content = fieldsOf(response.content);
  const body = contentOf(content, place, options);
  // Polly gives the size of its list of chunks.
  const isMeasured = body.length === 0 || !(isBytes(content) && spellingOf(content.text).startsWith('['));
  const isOmitted = content.text === undefined && !fileOf(content) && content.size !== 0;
  return {
    // A browser logs the cached body with a 304, and a pipeline has no such cache.
    status: response.status === 304 && body.length > 0 ? 200 : response.status,
    headers: headersOf(response, content),
    body,
    size: (isMeasured ? amountOf(content.size) : undefined) ?? Number(isOmitted),
    place,
  };
}

/** One character for each byte shows a body that was decoded as Latin-1. */
function restoreLatin1(body: Fields, size: unknown): void {
  const text = textOf(body.text) ?? '';
  const isLatin1 = text.length === size && /[\x80-\xff]/.test(text) && !/[\u0100-\uffff]/.test(text);
  if (isLatin1 && !isBytes(body)) Object.assign(body, { text: btoa(text), encoding: 'base64' });
}

/** mitmproxy gives a body's size on the wire, and decodes one that names no charset as Latin-1, even an image. */
function correctMitmproxy({ request, response }: Fields): void {
  const content = fieldsOf(fieldsOf(response).content);
  if (typeof content.size === 'number' && typeof content.compression === 'number') content.size += content.compression;
  restoreLatin1(content, content.size);
  restoreLatin1(fieldsOf(fieldsOf(request).postData), fieldsOf(request).bodySize);
}

function exchangeOf(entry: unknown, place: string, options: ReadOptions): ImportedExchange {
  const { request, response, startedDateTime, _wasAborted, _question, _provider, _samefacts } = fieldsOf(entry);
  if (!isRecord(request) || !isRecord(response))
    throw new InputError(`${place}: it needs a "request" and a "response". Fix or remove this entry.`);
  // A browser's log holds much that is not a finished exchange. None of it may be frozen as an empty answer.
  if (/^(?!https?:)[\w-]+:/i.test(textOf(request.url) ?? '')) throw new LeftOut('not HTTP');
  const status = Number.parseInt(spellingOf(response.status), 10);
  if (status <= 0 || response._error || response._failureText || _wasAborted) throw new LeftOut(FAILED);
  const saved = {
    request: requestOf(request, `${place}.request`, options),
    response: responseOf(response, `${place}.response`, options),
  };
  const exchange: ImportedExchange = {
    ...wholeExchange(saved, _samefacts !== undefined),
    capturedAt: readPublished(startedDateTime, new Date()) ?? undefined,
    question: textOf(_question),
    provider: textOf(_provider),
    stated: validate(statedFacts, _samefacts, `${place}._samefacts`),
  };
  const content = fieldsOf(response.content);
  if (!isBytes(content) && spellingOf(content.text).isWellFormed()) relabelAsUtf8(exchange);
  return exchange;
}

export const har: TrafficFormat = {
  name: 'HAR',
  recognises: (data) => isRecord(fieldsOf(data).log),
  read(data, place, options) {
    const { entries, creator } = fieldsOf(fieldsOf(data).log);
    if (!Array.isArray(entries)) throw new InputError(`${place}: "log.entries" is not a list. Save the HAR again.`);
    if (spellingOf(fieldsOf(creator).name).startsWith('mitmproxy')) recordsOf(entries).forEach(correctMitmproxy);
    return readEntries(entries, `${place}: log.entries`, options, (entry, at) => exchangeOf(entry, at, options));
  },
};
