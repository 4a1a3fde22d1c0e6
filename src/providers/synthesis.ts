import { ExactNumber } from '../domain/exact-json.ts';
import type { Lookup } from '../domain/provider.ts';
import { spellDay } from './dates.ts';
import { amountOf, type Fields } from './fields.ts';
import type { Served } from './wire-provider.ts';

/** Stands where an API names its reply, so that a log shows where the reply came from. */
export const REPLY_ID = 'samefacts-pool';

/**
 * Scores that fall with the new rank. Pipelines sort and cut by score, so these are the recorded scores dealt out
 * again, and high ones where none was recorded.
 */
export function scoresOf(documents: Served[]): (number | ExactNumber)[] {
  return documents
    .map(({ recorded }, rank) => {
      const score = recorded?.score;
      return score instanceof ExactNumber ? score : (amountOf(score) ?? Math.max(0.5, (90 - rank) / 100));
    })
    .sort((a, b) => Number(b) - Number(a));
}

/** The date of an undated document, for an API whose SDK refuses a result without one. It is read back as no date. */
export const NO_DATE = '1970-01-01T00:00:00Z';

export function offsetOf(lookup: Lookup): number {
  return lookup.kind === 'search' ? lookup.offset : 0;
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** A full page may not be the last, and a client that pages by the total should ask on. */
export function hasMore(documents: unknown[], lookup: Lookup): boolean {
  if (lookup.kind !== 'search' || documents.length === 0) return false;
  return documents.length >= lookup.count && lookup.offset + lookup.count < (lookup.total ?? Infinity);
}

export function totalOf(documents: unknown[], lookup: Lookup): number {
  if (!hasMore(documents, lookup)) return offsetOf(lookup) + documents.length;
  return (lookup.kind === 'search' && lookup.total) || offsetOf(lookup) + 2 * documents.length;
}

/** Results as Serper and SerpAPI copy them from Google. */
export function googleResults(documents: Served[]): Fields[] {
  return documents.map(({ url, title, text, published, recorded }, rank) => ({
    ...(recorded ?? {
      title: title ?? '',
      link: url,
      snippet: text,
      date: published ? spellDay(published) : undefined,
    }),
    position: rank + 1,
  }));
}

/** The first characters of a text, never half of one. */
export function cut(text: string, most: unknown): string {
  const length = amountOf(most);
  return length && text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}
