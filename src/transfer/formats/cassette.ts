import { InputError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { readPublished } from '../../providers/dates.ts';
import { type Fields, fieldsOf, listOf, spellingOf, textsOf } from '../../providers/fields.ts';
import type { ImportedExchange, TrafficFormat } from './format.ts';
import { fromBase64, recordedRequest, recordedResponse } from './recorded-message.ts';

function headersOf({ headers }: Fields): [unknown, unknown][] {
  return Object.entries(fieldsOf(headers));
}

/** A JSON or form body that the recorder kept as a tree. */
function fromTree(tree: unknown, message: Fields): Buffer {
  const type = headersOf(message).find(([name]) => String(name).toLowerCase() === 'content-type')?.[1];
  if (!textsOf(type).join().includes('x-www-form-urlencoded')) return Buffer.from(JSON.stringify(tree));
  const pairs = Object.entries(fieldsOf(tree)).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, spellingOf(value)]),
  );
  return Buffer.from(new URLSearchParams(pairs).toString());
}

/** Undefined when the message has no place for a body at all. */
function bodyOf(message: Fields, place: string): Buffer | undefined {
  // pydantic-ai's cassettes have `parsed_body`, and old ones of httpx have `content`.
  if ('parsed_body' in message) return fromTree(message.parsed_body, message);
  const outer = 'body' in message ? message.body : message.content;
  const { base64_string, string, state } = fieldsOf(outer);
  if (base64_string !== undefined) return fromBase64(base64_string, place);
  // A Python BytesIO has its bytes first in its `state`.
  const body = [listOf(state)[0]].find(Buffer.isBuffer) ?? (string === undefined ? outer : string);
  if (body === undefined || body instanceof Buffer) return body;
  if (body === null || typeof body === 'string') return Buffer.from(body ?? '');
  // VCR.py keeps what aiohttp was given to send.
  if ('method' in message && typeof body === 'object') return fromTree(body, message);
  throw new InputError(`${place}: its body is neither text nor binary. Put it in quotes, or record it again.`);
}

function exchangeOf(interaction: unknown, place: string): ImportedExchange {
  const { request, response, recorded_at } = fieldsOf(interaction);
  if (!isRecord(request) || !isRecord(response))
    throw new InputError(`${place}: it needs a "request" and a "response". Fix or remove this entry.`);
  const [asked, answered] = [`${place}.request`, `${place}.response`];
  const body = bodyOf(response, answered);
  if (!body) throw new InputError(`${answered}: it has no body. Check that the file is whole, or remove this entry.`);
  const status = response.status_code ?? (isRecord(response.status) ? response.status.code : response.status);
  return {
    request: recordedRequest(request.method, request.uri, {
      headers: headersOf(request),
      body: bodyOf(request, asked) ?? Buffer.alloc(0),
      place: asked,
    }),
    response: recordedResponse(status, { headers: headersOf(response), body, place: answered }),
    capturedAt: readPublished(recorded_at, new Date()) ?? undefined,
  };
}

function cassette(name: string, list: string): TrafficFormat {
  return {
    name,
    recognises: (data) => list in fieldsOf(data),
    read(data, place) {
      const interactions = fieldsOf(data)[list];
      if (!Array.isArray(interactions)) throw new InputError(`${place}: "${list}" is not a list. Record it again.`);
      return interactions.map((interaction, index) => exchangeOf(interaction, `${place}: ${list}[${index}]`));
    },
  };
}

export const vcrPy: TrafficFormat = cassette('VCR.py', 'interactions');
export const vcrRuby: TrafficFormat = cassette('Ruby VCR', 'http_interactions');
