import type { DocumentEntry } from '../../domain/exchange.ts';
import type { Question } from '../../domain/question.ts';
import type { Trial } from '../../domain/trial.ts';

/** What one run was served for one question. */
export interface Reading {
  trials: Trial[];
  searches: number;
  recorded: number;
  ranked: number;
  documents: Set<DocumentEntry>;
}

/** Text dated after `asOf` that a search reply holds outside its list of documents. */
export interface LateText {
  entry: DocumentEntry;
  /** In the order of the runs. */
  readBy: boolean[];
}

export interface QuestionReadings {
  question: Question;
  /** Without their texts. */
  documents: DocumentEntry[];
  lateText?: LateText[];
  capturedAt: string[];
  /** In the order of the runs; undefined for a run that does not cover the question. */
  readings: (Reading | undefined)[];
}

export function urlsOf(documents: Iterable<DocumentEntry>): Set<string> {
  return new Set([...documents].map(({ url }) => url));
}

/** An audit is shown each question in turn, and then asked what it found. */
export interface Audit<Findings> {
  add(question: QuestionReadings): void;
  findings(): Findings;
}
