import { clamp } from '../scoring/log-odds.ts';
import { mean } from '../scoring/moments.ts';
import { type QueryDistance, queryDistances } from './query-distance.ts';
import type { QuestionWords } from './query-words.ts';

/** Up to the first distance a query is a rewording, and from the second it is another search. */
const DISTANCE = { same: 0.1, other: 0.4 };

/** One question: the distinct queries of each trial, as words, beside those that might stand in for them. */
export interface Substitution {
  trials: { asked: string[][]; known: string[][] }[];
  words: QuestionWords;
}

/** The share of `asked` that `known` cannot stand in for. One search stands in for one other, not for several. */
function shareUnmatched(asked: string[][], known: string[][], distance: QueryDistance): number {
  const pairs = asked.flatMap((one) => known.map((other) => ({ one, other, apart: distance(one, other) })));
  const [doubts, taken] = [new Map<string[], number>(), new Set<string[]>()];
  for (const { one, other, apart } of pairs.sort((a, b) => a.apart - b.apart)) {
    if (doubts.has(one) || taken.has(other)) continue;
    doubts.set(one, clamp((apart - DISTANCE.same) / (DISTANCE.other - DISTANCE.same), 0, 1));
    taken.add(other);
  }
  return asked.length > 0 ? mean(asked.map((one) => doubts.get(one) ?? 1)) : 0;
}

/** For each question, and each of its trials, an estimate of the share of its searches that would find something else. */
export function sharesUncovered(questions: readonly Substitution[]): number[][] {
  if (questions.every(({ trials }) => trials.every(({ asked }) => asked.length === 0)))
    return questions.map(({ trials }) => trials.map(() => 0));
  const distances = queryDistances(
    questions.map(({ trials, words }) => ({
      asked: trials.flatMap(({ asked }) => asked),
      known: trials.flatMap(({ known }) => known),
      words,
    })),
  );
  return questions.map(({ trials }, at) =>
    trials.map(({ asked, known }) => shareUnmatched(asked, known, distances[at] as QueryDistance)),
  );
}
