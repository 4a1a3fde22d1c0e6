import { InputError } from '../../domain/errors.ts';
import { type HttpRequest, jsonResponse, NO_BODY } from '../../domain/http.ts';
import { isRecord } from '../../domain/json.ts';
import { type Fields, fieldsOf, recordsOf, textOf } from '../../providers/fields.ts';
import { SEARCH_APIS } from '../../providers/index.ts';
import type { TrafficFormat } from './format.ts';

function requestOf({ url, json }: { url: string; json?: Fields }): HttpRequest {
  if (!json) return { method: 'GET', url, headers: {}, body: NO_BODY };
  const { headers, body } = jsonResponse(json);
  return { method: 'POST', url, headers, body };
}

/** A search API's reply, saved by itself. Its request is rebuilt from what the reply repeats. */
export const searchBody: TrafficFormat = {
  name: 'search reply',
  exactNumbers: true,
  recognises: (data) => isRecord(data) && SEARCH_APIS.some((api) => api.requestFor?.(data)),
  read(data, place, { provider }) {
    const body = fieldsOf(data);
    for (const api of SEARCH_APIS.filter(({ name }) => name === (provider ?? name))) {
      const request = api.requestFor?.(body);
      if (request) return [{ request: requestOf(request), response: jsonResponse(body), provider: api.name }];
    }
    throw new InputError(
      `${place}: this is not a reply from ${provider}. Leave out --provider, or name the right one.`,
    );
  },
};

function modelRequestFor(data: unknown): { url: string; json: Fields } | undefined {
  const [first = {}] = recordsOf([data].flat());
  const reply = fieldsOf(first.response ?? first.message ?? first);
  const model = textOf(reply.model ?? reply.modelVersion);
  if (!model) return undefined;
  const ask = (path: string, json: Fields): { url: string; json: Fields } => ({
    url: `https://model.invalid/v1/${path}`,
    json: { model, ...json },
  });
  if (reply.object === 'response') return ask('responses', { input: [] });
  if (reply.type === 'message') return ask('messages', { messages: [] });
  if (reply.candidates) return ask(`models/${encodeURIComponent(model)}:generateContent`, {});
  return reply.choices ? ask('chat/completions', { messages: [] }) : undefined;
}

/** A model's reply, or its stream as a list of events. With no request it can be inspected, but never replayed. */
export const modelBody: TrafficFormat = {
  name: 'model reply',
  exactNumbers: true,
  recognises: (data) => modelRequestFor(data) !== undefined,
  read(data) {
    const request = modelRequestFor(data);
    return request ? [{ request: requestOf(request), response: jsonResponse(data) }] : [];
  },
};
