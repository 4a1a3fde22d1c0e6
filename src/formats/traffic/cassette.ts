import { InputError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { readPublished } from '../../providers/dates.ts';
import { type Fields, fieldsOf, textsOf } from '../../providers/fields.ts';
import type { ImportedExchange, TrafficFormat } from './format.ts';
import { fromBase64, recordedRequest, recordedResponse } from './recorded-message.ts';

function headersOf({ headers }: Fields): [unknown, unknown][] {
  return Object.entries(fieldsOf(headers));
}

/** pydantic-ai's cassettes hold a JSON or form body as a tree. */
function fromTree(message: Fields): Buffer {
  const type = headersOf(message).find(([name]) => String(name).toLowerCase() === 'content-type')?.[1];
  if (!textsOf(type).join().includes('x-www-form-urlencoded')) return Buffer.from(JSON.stringify(message.parsed_body));
  const fields = Object.entries(fieldsOf(message.parsed_body));
  const pairs = fields.flatMap(([name, values]) => textsOf(values).map((value): [string, string] => [name, value]));
  return Buffer.from(new URLSearchParams(pairs).toString());
}

/** Undefined when the message has no place for a body at all. */
function bodyOf(message: Fields, place: string): Buffer | undefined {
  if ('parsed_body' in message) return fromTree(message);
  // Old VCR.py cassettes of httpx have `content`.
  const outer = 'body' in message ? message.body : message.content;
  if (outer instanceof Buffer) return outer;
  if (isRecord(outer) && 'base64_string' in outer) return fromBase64(outer.base64_string, place);
  const body = isRecord(outer) && 'string' in outer ? outer.string : outer;
  if (body === undefined || body instanceof Buffer) return body;
  if (body === null || typeof body === 'string') return Buffer.from(body ?? '');
  throw new InputError(`${place}: its body is neither text nor binary. Put it in quotes, or record it again.`);
}

function exchangeOf(interaction: unknown, place: string): ImportedExchange {
  const { request, response, recorded_at } = fieldsOf(interaction);
  if (!isRecord(request) || !isRecord(response))
    throw new InputError(`${place}: it needs a "request" and a "response". Mend or remove this entry.`);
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
