import * as z from 'zod';
import { NEGLIGIBLE } from '../scoring/clustered-mean.ts';
import type { Metric } from '../scoring/loss.ts';
import { mean } from '../scoring/moments.ts';
import { scoreForecastPair } from '../scoring/pairs.ts';
import type { ScoredQuestion } from './scored-run.ts';

type Pair = [baseline: ScoredQuestion, candidate: ScoredQuestion];

/** How two sides' forecasts differ, question by question. With the interval, it is all that the gate's rule reads. */
export const changesSchema = z.object({
  /** Questions that both forecast, resolved or not. */
  shared: z.number(),
  changed: z.number(),
  /** Of those that changed: the ones without an outcome, and the ones that `onFailure: 'drop'` leaves out. */
  open: z.number(),
  dropped: z.number(),
  /** Questions that only the candidate fails on. */
  newlyFailed: z.number(),
  /** The difference if every question resolved against the candidate: over those scored now, or once all are. */
  worstCase: z.number().nullable(),
});
export type Changes = z.infer<typeof changesSchema>;

function differs([from, to]: Pair): boolean {
  return (
    from.statuses.join() !== to.statuses.join() ||
    from.probabilities.some((p, repeat) => Math.abs(p - (to.probabilities[repeat] as number)) > NEGLIGIBLE)
  );
}

export function changesBetween(pairs: readonly Pair[], metric: Metric): Changes {
  const isOpen = ([{ question }]: Pair): boolean => question.outcome === undefined;
  const worst = ([from, to]: Pair): number => {
    const pair = scoreForecastPair({ baseline: from.probabilities, candidate: to.probabilities, outcome: 0 }, metric);
    return Math.max(...pair.possibilities.map(({ difference }) => difference));
  };
  const changed = pairs.filter(differs);
  const [scored, open] = [pairs.filter(([from]) => from.scored).map(worst), pairs.filter(isOpen).map(worst)];
  return {
    shared: pairs.length,
    changed: changed.length,
    open: changed.filter(isOpen).length,
    dropped: changed.filter((pair) => !pair[0].scored && !isOpen(pair)).length,
    newlyFailed: changed.filter(([from, to]) => to.statuses.includes('failed') && !from.statuses.includes('failed'))
      .length,
    worstCase: scored.length > 0 ? Math.max(mean(scored), mean([...scored, ...open])) : null,
  };
}
