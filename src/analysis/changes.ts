import * as z from 'zod';
import { sameAnswer } from '../domain/answer.ts';
import { hasMetric } from '../kinds/score-answers.ts';
import { mean } from '../scoring/moments.ts';
import type { Criterion } from './criterion.ts';
import { type LinePair, possibilitiesOf } from './pair-scores.ts';
import { scoresIn } from './scored-run.ts';

/** How two sides' forecasts differ, question by question. With the interval, it is all that the gate's rule reads. */
export const changesSchema = z.object({
  /** Questions that both forecast, resolved or not. */
  shared: z.number(),
  changed: z.number(),
  /** Of those that changed: the ones that the metric cannot score yet, and the ones that `onFailure: 'drop'` leaves out. */
  open: z.number(),
  dropped: z.number(),
  /** Questions that only the candidate fails on. */
  newlyFailed: z.number(),
  /** The difference if every question resolved against the candidate: over those scored now, or once all are. */
  worstCase: z.number().nullable(),
});
export type Changes = z.infer<typeof changesSchema>;

function differs([from, to]: LinePair, metric: string): boolean {
  const givenScoresDiffer =
    !hasMetric(from.question, metric) && !sameAnswer(scoresIn(from, metric), scoresIn(to, metric));
  return from.statuses.join() !== to.statuses.join() || !sameAnswer(from.answers, to.answers) || givenScoresDiffer;
}

/** The most that the candidate could lose on a question. */
function mostLost(pair: LinePair, { metric, higherIsBetter }: Criterion): number {
  if (!differs(pair, metric)) return 0;
  const possibilities = possibilitiesOf(pair, metric);
  if (possibilities)
    return Math.max(...possibilities.map(({ difference }) => (higherIsBetter ? -difference : difference)));
  // The metrics of text run from 0 to 1, but a scorer has no bounds.
  return hasMetric(pair[0].question, metric) ? 1 : Infinity;
}

function worstCase(scored: readonly LinePair[], open: readonly LinePair[], criterion: Criterion): number | null {
  const lossesOf = (pairs: readonly LinePair[]): number[] => pairs.map((pair) => mostLost(pair, criterion));
  const now = lossesOf(scored);
  const loss = Math.max(mean(now), mean([...now, ...lossesOf(open)]));
  if (!Number.isFinite(loss)) return null;
  return criterion.higherIsBetter ? 0 - loss : loss;
}

export function changesBetween(pairs: readonly LinePair[], criterion: Criterion): Changes {
  const { metric } = criterion;
  const isScored = (pair: LinePair): boolean => pair.every((line) => scoresIn(line, metric));
  const isOpen = (pair: LinePair): boolean => !isScored(pair) && !pair[0].dropped;
  const changed = pairs.filter((pair) => differs(pair, metric));
  const toCome = pairs.filter((pair) => isOpen(pair) && hasMetric(pair[0].question, metric));
  return {
    shared: pairs.length,
    changed: changed.length,
    open: changed.filter(isOpen).length,
    dropped: changed.filter(([from]) => from.dropped).length,
    newlyFailed: changed.filter(([from, to]) => to.statuses.includes('failed') && !from.statuses.includes('failed'))
      .length,
    worstCase: worstCase(pairs.filter(isScored), toCome, criterion),
  };
}
