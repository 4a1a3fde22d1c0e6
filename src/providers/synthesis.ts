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
export function scoresOf(documents: Served[]): number[] {
  return documents
    .map(({ recorded }, rank) => amountOf(recorded?.score) ?? Math.max(0.5, (90 - rank) / 100))
    .sort((a, b) => b - a);
}

export function offsetOf(lookup: Lookup): number {
  return lookup.kind === 'search' ? lookup.offset : 0;
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** A full page may not be the last, and a client that pages by the total should ask on. */
export function hasMore(documents: Served[], lookup: Lookup): boolean {
  return lookup.kind === 'search' && documents.length > 0 && documents.length >= lookup.count;
}

export function totalOf(documents: Served[], lookup: Lookup): number {
  return offsetOf(lookup) + documents.length * (hasMore(documents, lookup) ? 2 : 1);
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
