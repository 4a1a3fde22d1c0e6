import type { PageFetch, Search } from '../domain/provider.ts';
import { DAY } from '../domain/time.ts';
import { countBack, type Unit } from './date-words.ts';
import { readPublished } from './dates.ts';
import { amountOf, spellingOf, textOf, textsOf } from './fields.ts';

const PERIODS: Record<string, Unit> = { n: 'minute', h: 'hour', d: 'day', w: 'week', m: 'month', y: 'year' };
const OPERATOR = /(?:^|[\s(])(-|NOT )?(site|after|before):"?([^\s")]+)/gi;

type Bound = string | null | undefined;

export interface DateRange {
  after?: Bound;
  before?: Bound;
}

/** A search's options as they stand on the wire. */
interface Asked {
  query: unknown;
  count: number;
  offset?: number | undefined;
  includeDomains?: unknown;
  excludeDomains?: unknown;
  /** Every one of them holds. */
  dates?: DateRange[];
}

/** `host` or `host/path`, from a list or comma-separated text of domains, URLs and wildcards. */
function domainsOf(value: unknown): string[] {
  if (value === undefined) return [];
  return textsOf(value)
    .flatMap((text) => text.split(','))
    .map((text) => text.trim().replace(/^(https?:\/\/)?(\*?\.|www\.)?|\/?\*?\/?$/gi, ''))
    .map((domain) => domain.replace(/^[^/]+/, (host) => host.toLowerCase()))
    .filter((domain) => domain !== '');
}

/** The last `amount` of a period, which is named by its first letter: "week", "w". */
export function lastPeriod(period: unknown, amount: unknown, now: Date): DateRange {
  const periods = amountOf(amount);
  const letter = textOf(period)?.[0]?.toLowerCase();
  const unit = periods && letter && PERIODS[letter];
  if (!unit) return {};
  const start = new Date(countBack(now, periods, unit));
  return start.getTime() > 0 ? { after: start.toISOString() } : {};
}

/** From one date to another. An end with no time of day includes that day. */
export function between(start: unknown, end: unknown, now: Date): DateRange {
  const before = readPublished(end, now);
  const isWholeDay = before?.endsWith('T00:00:00.000Z') && /^[\d/-]{8,10}$/.test(spellingOf(end));
  return {
    after: readPublished(start, now),
    before: before && isWholeDay ? new Date(Date.parse(before) + DAY - 1).toISOString() : before,
  };
}

/** From the start of one year, month or day to the end of another: "2024" to "2025/03". */
export function betweenPeriods(start: unknown, end: unknown, now: Date): DateRange {
  const partsOf = (period: unknown): number[] => spellingOf(period).match(/\d+/g)?.map(Number) ?? [];
  const day = (year?: number, month = 1, date = 1): string | undefined =>
    year === undefined ? undefined : new Date(Date.UTC(year, month - 1, date)).toJSON()?.slice(0, 10);
  const [year, month = 12, date] = partsOf(end);
  return between(day(...partsOf(start)), date ? day(year, month, date) : day(year, month + 1, 0), now);
}

/** Google News's `when:7d`. */
export function whenOperator(query: unknown, now: Date): DateRange {
  const [, amount, period] = /(?:^|\s)when:(\d+)([hdmy])\b/.exec(textOf(query) ?? '') ?? [];
  return lastPeriod(period, amount, now);
}

/** An American date, 3/4/2024, as 2024-3-4; anything else as it is. */
export function monthFirst(date: unknown): string | undefined {
  return textOf(date)
    ?.replace(/^(\d\d?)\/(\d\d?)\/(\d{4})$/, '$3-$1-$2')
    .replace(/-(\d)\b/g, '-0$1');
}

/** Google's `tbs`: "qdr:w", "qdr:d3" or "cdr:1,cd_min:3/1/2024,cd_max:3/31/2024". */
export function googleDates(tbs: unknown, now: Date): DateRange {
  const text = textOf(tbs) ?? '';
  const [, period, amount] = /qdr:([a-z])(\d*)/.exec(text) ?? [];
  if (period) return lastPeriod(period, amount || 1, now);
  return between(monthFirst(/cd_min:([^,]+)/.exec(text)?.[1]), monthFirst(/cd_max:([^,]+)/.exec(text)?.[1]), now);
}

/** The search, with the query's own `site:`, `after:` and `before:` operators read into its filters. */
export function searchOf(asked: Asked, now: Date): Search | undefined {
  const { query } = asked;
  if (typeof query !== 'string') return undefined;
  const search: Search = {
    kind: 'search',
    query,
    count: Math.floor(asked.count),
    offset: Math.max(0, Math.floor(asked.offset ?? 0)),
    includeDomains: domainsOf(asked.includeDomains),
    excludeDomains: domainsOf(asked.excludeDomains),
  };
  const dates = [...(asked.dates ?? [])];
  for (const [, negated, name = '', value] of query.includes(':') ? query.matchAll(OPERATOR) : []) {
    if (name.toLowerCase() === 'site') search[negated ? 'excludeDomains' : 'includeDomains'].push(...domainsOf(value));
    else dates.push({ [name.toLowerCase()]: readPublished(value?.replace(/^\d{4}$/, '$&-01-01'), now) });
  }
  for (const { after, before } of dates) {
    if (after && (!search.after || after > search.after)) search.after = after;
    if (before && (!search.before || before < search.before)) search.before = before;
  }
  return search;
}

export function fetchOf(urls: unknown): PageFetch | undefined {
  const named = textsOf(urls);
  return named.length > 0 ? { kind: 'fetch', urls: named } : undefined;
}

/** The count and offset of a numbered page; `first` is the number of the first. */
export function pageOf(page: unknown, count: number, first = 1): { count: number; offset: number } {
  return { count, offset: ((amountOf(page) ?? first) - first) * count };
}

/** A GET request's URL, for a bare response body. */
export function urlWith(address: string, options: Record<string, unknown>): { url: string } {
  const pairs = Object.entries(options).flatMap(([name, value]): [string, string][] =>
    typeof value === 'string' ? [[name, value]] : [],
  );
  return { url: `${address}?${new URLSearchParams(pairs)}` };
}
