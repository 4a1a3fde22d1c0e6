import type { Lookup } from '../domain/provider.ts';
import { amountOf } from './fields.ts';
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
