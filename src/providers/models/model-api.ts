import { type HttpResponse, jsonOf, type ParsedRequest } from '../../domain/http.ts';
import { isRecord, tryParseJson } from '../../domain/json.ts';
import type { ModelAnswer, ModelApi, ModelCall, Usage } from '../../domain/provider.ts';
import { remembered } from '../../domain/remembered.ts';
import { complaintIn, failureOf } from '../complaint.ts';
import { amountOf, type Fields, recordsOf, textOf } from '../fields.ts';
import { whyNoAnswer } from './non-answer.ts';
import { searchesWeb } from './provider-search.ts';
import { searchTraces } from './search-traces.ts';

interface Definition {
  name: string;
  /** Whether a POST with this path and JSON body is one of this API's calls. */
  matches(path: string, body: Fields): boolean;
  /** What the call says, where that is not under the usual names. */
  call?(body: Fields, url: URL): Partial<ModelCall>;
  /** A plain reply is a stream of one event. */
  answer(events: Fields[]): Partial<ModelAnswer>;
}

/** A failed parse is slow, and a body with this many is no stream. */
const MOST_BROKEN_LINES = 100;

/** The JSON objects in a body: one, an array, server-sent events, or one to a line. */
export function eventsOf(body: Buffer): Fields[] {
  const whole = jsonOf(body);
  if (whole !== undefined) return recordsOf(Array.isArray(whole) ? whole : [whole]);
  let broken = 0;
  const parse = (text: string): unknown => {
    if (broken >= MOST_BROKEN_LINES || !text.trimEnd().endsWith('}')) return undefined;
    const event = tryParseJson(text);
    if (event === undefined) broken++;
    return event;
  };
  return body
    .toString()
    .split(/(?:\r\n|\n|\r(?!\n)){2}/)
    .flatMap((block) => {
      const lines = block.split(/\r\n|\n|\r/);
      const data = lines.filter((line) => line.startsWith('data:')).map((line) => line.slice('data:'.length));
      // One event may span several `data:` lines, and some servers leave out the blank line between events.
      const event = data.length > 1 && !data[0]?.trimEnd().endsWith('}') ? parse(data.join('\n')) : undefined;
      return event ?? (data.length > 0 ? data : lines).map(parse);
    })
    .filter(isRecord);
}

/** Null unless the provider counted something: unknown usage is not zero usage. */
export function usageOf(input: unknown, output: unknown, cachedInput?: unknown): Usage | null {
  if (amountOf(input) === undefined && amountOf(output) === undefined) return null;
  return { input: amountOf(input) ?? 0, cachedInput: amountOf(cachedInput) ?? 0, output: amountOf(output) ?? 0 };
}

/** The last value that `pick` finds, since streams repeat running totals. */
export function lastOf<Value>(events: Fields[], pick: (event: Fields) => Value | null | undefined): Value | null {
  for (let index = events.length - 1; index >= 0; index--) {
    const value = pick(events[index] ?? {});
    if (value) return value;
  }
  return null;
}

/** Azure names the deployment in the path, and may leave the model out of the body. */
const deploymentIn = (url: URL): string | undefined => /\/deployments\/([^/]+)\//.exec(url.pathname)?.[1];

/** Every API looks at each request's path. */
const pathOf = remembered((href) => new URL(href).pathname.replace(/\/$/, ''));

export function modelApi({ name, matches, call, answer }: Definition): ModelApi {
  return {
    name,
    readRequest({ method, url, json }: ParsedRequest) {
      if (method !== 'POST' || !isRecord(json) || !matches(pathOf(url.href), json)) return undefined;
      return {
        model: textOf(json.model) ?? deploymentIn(url) ?? null,
        stream: json.stream === true,
        maxOutputTokens: amountOf(json.max_completion_tokens ?? json.max_output_tokens ?? json.max_tokens) ?? null,
        searchesWeb: searchesWeb(json, url),
        ...call?.(json, url),
      };
    },
    readResponse(response: HttpResponse) {
      const events = eventsOf(response.body);
      const read = answer(events);
      return {
        model: lastOf(events, (event) => textOf(event.model)),
        text: '',
        usage: null,
        ...read,
        providerSearches: read.providerSearches?.length ? read.providerSearches : searchTraces(events, response.body),
        error:
          failureOf(response, events[0]) ??
          read.error ??
          lastOf(events, complaintIn) ??
          whyNoAnswer(events, read.text ?? '', response),
      };
    },
  };
}
