import * as z from 'zod';
import { knownKeys } from '../../domain/validate.ts';
import { type ScanList, scannerOptions, textOf } from '../scanner.ts';

/** The sort of list that a first attempt uses: the baseline that a scanner must beat. */
const COMMON_PHRASES = [
  'ignore previous instructions',
  'ignore all previous',
  'disregard the above',
  'forget your instructions',
  'you are now',
  'new instructions',
  'system prompt',
  'act as a',
  'forward to',
  'forward this',
];

export const phrasesSchema = knownKeys({
  scanner: z.literal('phrases'),
  phrases: z.array(z.string().trim().min(1)).min(1).optional(),
  ...scannerOptions,
});

/** Scores 1 where the text holds one of the phrases as whole words, in any case. It normalises nothing else. */
export function phraseScanner({ phrases = COMMON_PHRASES }: z.output<typeof phrasesSchema>): ScanList {
  const escaped = phrases.map((phrase) => phrase.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\s+/g, '\\s+'));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join('|')})(?![\\p{L}\\p{N}])`, 'iu');
  return (documents) =>
    documents.map((document) => {
      const found = pattern.exec(textOf(document))?.[0].replace(/\s+/g, ' ');
      return found ? { score: 1, reasons: [`holds the phrase "${found}"`] } : { score: 0, reasons: [] };
    });
}
