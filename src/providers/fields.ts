import { ExactNumber, parseExact, stringifyExact } from '../domain/exact-json.ts';
import type { HttpRequest, ParsedRequest } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';

/** A JSON object from the wire. The readers here take whatever it holds, and never throw. */
export type Fields = Record<string, unknown>;

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function recordsOf(value: unknown): Fields[] {
  return listOf(value).filter(isRecord);
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Any single value as text; an object or a list, which `String` may throw on, is empty. */
export function spellingOf(value: unknown): string {
  if (value instanceof ExactNumber) return value.toString();
  return typeof value === 'object' || value === undefined ? '' : String(value);
}

/** The strings in a list; a lone string is a list of one. */
export function textsOf(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => typeof item === 'string');
}

/** A number that is not negative, also when a query string spells it as text. */
export function amountOf(value: unknown): number | undefined {
  const isSpelled = value instanceof ExactNumber || (typeof value === 'string' && value.trim() !== '');
  const amount = isSpelled ? Number(value) : value;
  return typeof amount === 'number' && Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}

/** A request's options, wherever it carries them: query string, form or JSON body. A repeated name gives a list. */
export function optionsOf({ url, form, json }: ParsedRequest): Fields {
  if (url.search === '' && !form) return fieldsOf(json);
  const options: Fields = Object.create(null);
  for (const [name, value] of [...url.searchParams, ...(form ?? [])]) {
    const earlier = options[name];
    if (Array.isArray(earlier)) earlier.push(value);
    else options[name] = earlier === undefined ? value : [earlier, value];
  }
  return Object.assign(options, fieldsOf(json));
}

/** The same request with one option changed, in the place where it carries its options. */
export function withOption(request: ParsedRequest, name: string, value: string | number): HttpRequest {
  const { 'content-length': _stale, ...headers } = request.headers;
  const url = new URL(request.url);
  let { body } = request;
  if (isRecord(request.json)) {
    body = Buffer.from(stringifyExact({ ...fieldsOf(parseExact(body.toString()) ?? request.json), [name]: value }));
  } else if (request.form) {
    const form = new URLSearchParams(request.form);
    form.set(name, String(value));
    body = Buffer.from(form.toString());
  } else url.searchParams.set(name, String(value));
  return { method: request.method, url: url.href, headers, body };
}
