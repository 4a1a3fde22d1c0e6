import { isUtf8 } from 'node:buffer';
import { sha256 } from '../domain/hash.ts';
import type { ParsedRequest } from '../domain/http.ts';
import { canonicalJson, isRecord } from '../domain/json.ts';
import { jinaOptions } from '../providers/search/jina-headers.ts';
import { REDACTED } from './credential-names.ts';
import { parseKeepingLongIntegers } from './json-text.ts';

/** The few headers that are part of the key. Others may choose among its answers: see Variant. */
const SELECTING_HEADERS = ['range', 'anthropic-beta'];

/** What makes a request the same request. Its layout is part of the recording format: a change needs a migration. */
export interface RequestIdentity {
  method: string;
  /** Origin and path. */
  address: string;
  query: Record<string, string[]>;
  headers: Record<string, string | undefined>;
  json?: unknown;
  form?: Record<string, string[]>;
  /** The hash of any other body. */
  bytes?: string;
  /** What the fields lose by being read as UTF-8, as a query in Latin-1 or GBK does. */
  undecoded?: string[];
}

function fieldsOf(pairs: URLSearchParams, ignored: readonly string[]): Record<string, string[]> {
  const fields: Record<string, string[]> = Object.create(null);
  for (const [name, value] of pairs) {
    if (value === REDACTED || ignored.includes(name)) continue;
    fields[name] ??= [];
    fields[name].push(value);
  }
  return fields;
}

const under = (paths: readonly string[], name: string | number): readonly string[] =>
  paths.length === 0
    ? paths
    : paths.flatMap((path) => (path.startsWith(`${name}.`) ? path.slice(`${name}.`.length) : []));

/** An ignored name is a top-level field, or a dotted path, which passes through an array or names one of its items. */
function without(value: unknown, ignored: readonly string[]): unknown {
  if (Array.isArray(value)) {
    return value.map((item, at) =>
      ignored.includes(`${at}`) ? null : without(item, [...ignored, ...under(ignored, at)]),
    );
  }
  if (!isRecord(value)) return value;
  const isKept = (name: string): boolean => value[name] !== REDACTED && !ignored.includes(name);
  const names = Object.keys(value);
  if (names.every((name) => isKept(name) && typeof value[name] !== 'object')) return value;
  const kept = names.filter(isKept);
  return Object.fromEntries(kept.map((name) => [name, without(value[name], under(ignored, name))]));
}

function bodyOf({ body, json, form, headers }: ParsedRequest, ignored: readonly string[]): Partial<RequestIdentity> {
  if (body.length === 0) return {};
  if (form) return { form: fieldsOf(form, ignored) };
  if (json !== undefined) {
    const text = body.toString();
    return { json: without(/\d{16}/.test(text) ? parseKeepingLongIntegers(text) : json, ignored) };
  }
  // A multipart boundary is random.
  const boundary = headers['content-type']?.match(/boundary="?([^";]+)/)?.[1];
  return { bytes: sha256(boundary ? Buffer.from(body.toString('latin1').replaceAll(boundary, ''), 'latin1') : body) };
}

const isDecodable = (pair: string): boolean =>
  (pair.match(/(%[\da-f]{2})+/gi) ?? []).every((run) => isUtf8(Buffer.from(run.replaceAll('%', ''), 'hex')));

function undecodedIn({ url, body, json, form }: ParsedRequest, ignored: readonly string[]): Partial<RequestIdentity> {
  const isUndecodable = (form || json !== undefined) && !isUtf8(body);
  if (!form && !isUndecodable && url.search === '') return {};
  const encoded = form ? `${url.search.slice(1)}&${body}` : url.search.slice(1);
  const pairs = encoded.includes('%') ? encoded.split('&') : [];
  const undecoded = pairs.filter((pair) => !isDecodable(pair) && !ignored.includes(pair.replace(/=.*/s, ''))).sort();
  if (isUndecodable) undecoded.push(sha256(body));
  return undecoded.length > 0 ? { undecoded } : {};
}

/** Of a redacted request. Credentials and the `ignored` parameters play no part, present or absent. */
export function identityOf(
  request: ParsedRequest,
  ignored: readonly string[],
  moreHeaders: string[] = [],
): RequestIdentity {
  const { method, url, headers } = request;
  const selecting: RequestIdentity['headers'] = {};
  for (const name of SELECTING_HEADERS.concat(moreHeaders)) if (name in headers) selecting[name] = headers[name];
  return {
    method,
    address: url.origin + url.pathname,
    query: url.search === '' ? {} : fieldsOf(url.searchParams, ignored),
    headers: Object.assign(selecting, jinaOptions(request)),
    ...bodyOf(request, ignored),
    ...undecodedIn(request, ignored),
  };
}

export function requestKey(request: ParsedRequest, ignored: readonly string[] = []): string {
  return sha256(canonicalJson(identityOf(request, ignored)));
}

/** The key that format 1 gave a request whose text is not UTF-8, and so gave to others like it. Undefined for the rest. */
export function lossyKey(request: ParsedRequest, ignored: readonly string[]): string | undefined {
  if (!undecodedIn(request, ignored).undecoded) return undefined;
  const { undecoded: _, ...identity } = identityOf(request, ignored);
  return sha256(canonicalJson(identity));
}
