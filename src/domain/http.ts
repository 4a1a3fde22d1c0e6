import { stringifyExact } from './exact-json.ts';
import { tryParseJson } from './json.ts';
import { remembered } from './remembered.ts';

/** Names are lower case. Several `set-cookie` values are joined by a line feed. */
export type HeaderMap = Record<string, string>;

export interface HttpRequest {
  method: string;
  url: string;
  headers: HeaderMap;
  body: Buffer;
}

/** The body is decoded: never gzip, brotli or chunked. */
export interface HttpResponse {
  status: number;
  headers: HeaderMap;
  body: Buffer;
}

/** A request whose URL and body were parsed once, for everything that reads it. */
export interface ParsedRequest {
  method: string;
  url: URL;
  headers: HeaderMap;
  body: Buffer;
  /** The body, where it is a JSON object or array. */
  json: unknown;
  /** The body, where it is a URL-encoded form. */
  form: URLSearchParams | undefined;
}

export const NO_BODY: Buffer = Buffer.alloc(0);

export const REDIRECTS: readonly number[] = [301, 302, 303, 307, 308];

/** Whether `fetch` follows this redirect with a GET, and so drops the body. */
export function redirectsAsGet(status: number, method: string): boolean {
  return status === 303 ? method !== 'HEAD' : status < 303 && method === 'POST';
}

/** The body as a JSON object or array, whatever content type it was sent under; else undefined. */
export function jsonOf(body: Buffer): unknown {
  return /^\s*[[{]/.test(body.toString('latin1', 0, 64)) ? tryParseJson(body.toString()) : undefined;
}

const sharedUrl = remembered((text) => {
  const url = new URL(text);
  return { url, href: url.href };
});

/** Requests to one address share its URL, unless a user's provider has changed that. */
export function urlOf(text: string): URL {
  const { url, href } = sharedUrl(text);
  return url.href === href ? url : new URL(text);
}

export function parseRequest({ method, url, headers, body }: HttpRequest): ParsedRequest {
  const json = jsonOf(body);
  const isForm = json === undefined && headers['content-type']?.includes('x-www-form-urlencoded');
  const form = isForm ? new URLSearchParams(body.toString()) : undefined;
  return { method: method.toUpperCase(), url: urlOf(url), headers, body, json, form };
}

export function jsonResponse(value: unknown, status = 200): HttpResponse {
  return { status, headers: { 'content-type': 'application/json' }, body: Buffer.from(stringifyExact(value)) };
}
