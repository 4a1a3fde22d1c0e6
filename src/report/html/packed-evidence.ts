import { gzipSync } from 'node:zlib';
import type { EvidenceReader } from '../../queries/question-evidence.ts';
import { pageEvidence } from './page-evidence.ts';

const LONGEST = { full: { document: 6000, text: 20_000 }, brief: { document: 0, text: 400 } };
/** Of the budget, how much may go on questions with their documents' texts while others still wait. */
const FULL_SHARE = 0.7;

export interface PackedEvidence {
  /** By question, in the order given, until the budget ran out: gzipped JSON in base64. */
  packs: string[];
  /** How many of them, from the first, hold the documents' texts and the conversations. */
  full: number;
}

/**
 * Packs questions, the most important first, into `budget` characters. Texts are given up before questions are: a
 * question with only its queries and titles still shows where two sides parted.
 */
export function packEvidence(questions: string[], read: EvidenceReader, budget: number): PackedEvidence {
  const pack = (question: string, texts: boolean): string =>
    gzipSync(JSON.stringify(pageEvidence(read(question, { texts }), texts ? LONGEST.full : LONGEST.brief))).toString(
      'base64',
    );
  const packs: string[] = [];
  let spent = 0;
  let full = 0;
  for (const question of questions) {
    const allWouldFit = (spent / packs.length) * questions.length <= budget;
    const texts = full === packs.length && (spent < budget * FULL_SHARE || allWouldFit);
    const whole = texts ? pack(question, true) : undefined;
    const packed = whole !== undefined && spent + whole.length <= budget ? whole : pack(question, false);
    if (spent + packed.length > budget) break;
    if (packed === whole) full++;
    packs.push(packed);
    spent += packed.length;
  }
  return { packs, full };
}
