import type { ParsedRequest } from '../domain/http.ts';
import { canonicalJson, isRecord } from '../domain/json.ts';
import type { Search } from '../domain/provider.ts';
import { readPublished } from '../providers/dates.ts';
import { spellingOf } from '../providers/fields.ts';
import { queryTermsOf, termsOf } from './ranking/terms.ts';
import { identityOf } from './request-key.ts';

const isDate = (value: unknown): boolean =>
  /\d{4}/.test(spellingOf(value)) && readPublished(value, new Date()) !== null;

/** All that a search asks for apart from its words and its number of results: the engine, its filters and options. */
export function settingsOf(
  request: ParsedRequest,
  noise: readonly string[],
  { query, count, ...filters }: Search,
): string {
  const words = queryTermsOf(query);
  const isQueryOrCount = (value: unknown): boolean => {
    if (Array.isArray(value)) return value.length === 1 && isQueryOrCount(value[0]);
    // Its dates count as the filters that they were read into, which may have been moved to the time of the capture.
    if ((filters.after || filters.before) && isDate(value)) return true;
    if (value === query || value === count || value === String(count)) return true;
    const held = new Set(typeof value === 'string' ? termsOf(value) : []);
    return words.length > 0 && words.every((word) => held.has(word));
  };
  const rest = (value: unknown): unknown => {
    if (!isRecord(value) && !Array.isArray(value)) return value;
    const entries = Object.entries(value).map(([name, inner]) => [name, isQueryOrCount(inner) ? {} : rest(inner)]);
    return Object.fromEntries(entries.filter(([, inner]) => !isRecord(inner) || Object.keys(inner).length > 0));
  };
  const { address: _, ...identity } = identityOf(request, noise);
  // Some engines take the query in the path.
  const path = request.url.pathname.split('/').map((part) => new URLSearchParams(`part=${part}`).get('part'));
  return canonicalJson([request.url.origin, rest({ ...identity, path }), filters]);
}
