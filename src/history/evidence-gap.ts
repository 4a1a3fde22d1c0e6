import type { Question } from '../domain/question.ts';
import { isEarlierVersion, type Run } from '../domain/run.ts';
import type { Recording } from '../store/recording.ts';
import { type PoolGap, poolGap } from './pool-gap.ts';
import { Searches } from './searches.ts';
import { type TimeGap, timeGap } from './time-gap.ts';
import { resolvedQuestions } from './top-ups.ts';

/** How the evidence that two runs were served differs from what each would have got live. */
export interface EvidenceGap {
  /** What either run was served in place of the provider's own answers. */
  standIn: 'pool' | 'fixed' | 'none' | null;
  pool: PoolGap;
  time: TimeGap;
  resolved: ReadonlySet<string>;
  /** The side that the recording covers worse is a past run, which no top-up can change. */
  lacksInEarlierVersion: boolean;
}

export function evidenceGap(
  recording: Recording,
  from: Run,
  to: Run,
  questions: readonly Question[],
  searches: Searches = new Searches(recording, [from, to]),
): EvidenceGap {
  const served = [...from.trials, ...to.trials].map(({ tally }) => tally.evidence);
  const pool = poolGap(searches, from, to);
  const doubtful = questions.filter(({ id }) => pool.doubts.get(id) || pool.reworded.has(id));
  return {
    standIn: (['none', 'fixed', 'pool'] as const).find((way) => served.some((counts) => counts[way] > 0)) ?? null,
    pool,
    time: timeGap(recording, from, to, questions),
    resolved: resolvedQuestions(recording, doubtful),
    lacksInEarlierVersion: isEarlierVersion(pool.worseServed === 0 ? from : to),
  };
}
