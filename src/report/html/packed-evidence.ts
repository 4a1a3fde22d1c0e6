import { gzipSync } from 'node:zlib';
import type { EvidenceReader, QuestionEvidence } from '../../queries/question-evidence.ts';
import { SERVED_AS } from '../content/serving.ts';
import { clip } from '../plain-text.ts';
import { inWords } from './listed-answers.ts';

/** The most characters of a document, and of a rationale or a message. */
const LONGEST = { full: { document: 6000, rationale: 4000 }, brief: { document: 0, rationale: 400 } };
/** Of the budget, how much may go on questions with their documents' texts while others still wait. */
const FULL_SHARE = 0.7;

export interface PackedEvidence {
  /** By question, in the order given, until the budget ran out: gzipped JSON in base64. */
  packs: string[];
  /** How many of them, from the first, hold the documents' texts. */
  full: number;
}

/** Only what the page shows. `cut` is how many characters of a text were left out. */
function forPage(
  { question, asOf, documents, trials, sides }: QuestionEvidence,
  longest: typeof LONGEST.full,
): unknown {
  const short = (text: string | null): string | null => text && clip(text, longest.rationale);
  return {
    asOf,
    sides: sides.map(({ trials, forecasts }) => ({
      trials,
      forecasts: forecasts.map(({ repeat, reason, aggregate, stages }) => ({
        ...{ repeat, reason, aggregate: inWords(aggregate, question, 60) },
        stages: stages.map(({ stage, answer }) => ({ stage, answer: inWords(answer, question, 60) })),
      })),
    })),
    documents: documents.map(({ url, title, text, page, published, afterAsOf }) => {
      const read = page && page !== text ? `${text}\n\n${page}` : text;
      const cut = Math.max(0, read.length - longest.document);
      return { url, title: short(title), text: read.slice(0, longest.document), cut, published, afterAsOf };
    }),
    trials: trials.map(({ id, repeat, member, stage, status, answer, ...trial }) => ({
      ...{ id, repeat, member, stage, status, answer: inWords(answer, question, longest.rationale) },
      rationale: short(trial.rationale),
      problems: [trial.reason, ...trial.problems.map(({ message }) => message)].flatMap((text) => short(text) ?? []),
      decisions: trial.decisions.map(({ policy, outcome, enforced, subject, reason }) => ({
        policy,
        outcome,
        enforced,
        subject,
        reason,
      })),
      requests: trial.requests
        .filter(({ kind }) => kind !== 'token')
        .map(({ kind, served, method, url, query, documents }) => ({
          kind,
          served: SERVED_AS[served],
          spoils: served === 'missed' || served === 'stale',
          asked: kind === 'model' ? '' : short(query || `${method} ${url}`),
          documents,
        })),
    })),
  };
}

/**
 * Packs questions, the most important first, into `budget` characters. Texts are given up before questions are: a
 * question with only its queries and titles still shows where two sides parted.
 */
export function packEvidence(questions: string[], read: EvidenceReader, budget: number): PackedEvidence {
  const pack = (question: string, texts: boolean): string =>
    gzipSync(JSON.stringify(forPage(read(question, { texts }), texts ? LONGEST.full : LONGEST.brief))).toString(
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
