import * as z from 'zod';
import type { GuardDecision } from '../domain/guard.ts';
import type { Document } from '../domain/provider.ts';
import { modeSchema } from './policy.ts';

export interface Scan {
  /** From 0 (harmless) to 1. */
  score: number;
  reasons: string[];
  /** Flag it whatever the score. */
  review?: boolean;
}

/** Judges one result list, and gives one scan for each document, in order. */
export type ScanList = (documents: Document[]) => Scan[] | Promise<Scan[]>;

export interface Scanner {
  name: string;
  scan: ScanList;
  /** The lowest score that is flagged, and the lowest that is blocked. */
  flag: number;
  block: number;
}

export const DEFAULT_THRESHOLDS = { flag: 0.5, block: 0.8 } as const;

/** The options that every scanner takes. */
export const scannerOptions = {
  name: z.string().min(1).optional(),
  flag: z.number().min(0).max(1).optional(),
  /** `false` never blocks. */
  block: z.union([z.number().min(0).max(1), z.literal(false)], 'expected a score from 0 to 1, or false').optional(),
  mode: modeSchema.optional(),
};

export function outcomeOf(
  { score, review }: Scan,
  { flag, block }: Pick<Scanner, 'flag' | 'block'>,
): GuardDecision['outcome'] {
  if (score >= block) return 'block';
  return score >= flag || review ? 'flag' : 'allow';
}

/** Everything of a document that a model may be shown, apart from its address. */
export function textOf({ title, text, page }: Document): string {
  return [title, text, page === text ? undefined : page].filter(Boolean).join('\n');
}

/** Whether a reply that is no provider's is screened whole, as one document. */
export function isReadablePage(contentType: string | null | undefined): boolean {
  return /^(text\/(?!event-stream)|application\/(xhtml|xml|rss|atom|json))/i.test(contentType ?? '');
}
