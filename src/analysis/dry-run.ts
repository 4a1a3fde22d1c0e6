import type { Run } from '../domain/run.ts';
import type { TopUpPlan } from '../history/plan-top-up.ts';

/** What a replay would cost, found by running it offline. A trial stops at its first call that is not recorded. */
export interface DryRun {
  schemaVersion: 1;
  dryRun: true;
  /** Trials that configurations share count once here, and under each of them in `configs`. */
  trials: number;
  needLiveModel: number;
  configs: { name: string; trials: number; needLiveModel: number; missedEvidence: number }[];
  /** With scorers: how many would call a model, on the answers that are known already. */
  judgements?: number;
  topUp?: TopUpPlan;
}

export function summariseDryRun(runs: readonly Run[]): DryRun {
  const tallies = runs.map(({ config, trials, factors }) => {
    const stale = trials.filter(({ tally }) => tally.modelCalls.stale > 0);
    // Stages that never started, because a trial before them was stale, will be shown something new.
    const blocked = new Set(stale.map(({ question, repeat }) => `${repeat} ${question}`));
    const started = trials.filter(
      ({ stage, question, repeat }) => stage !== null && blocked.has(`${repeat} ${question}`),
    );
    return { config, trials, stale, unstarted: blocked.size * factors.stages.length - started.length };
  });
  const unstarted = tallies.reduce((total, tally) => total + tally.unstarted, 0);
  const distinct = (part: 'trials' | 'stale'): number =>
    new Set(tallies.flatMap((tally) => tally[part].map(({ id }) => id))).size;
  const judged = runs.flatMap(({ judgements }) => (judgements ? [judgements] : []));
  const unjudged = new Set(judged.flat().filter(({ trial }) => trial.tally.modelCalls.stale > 0));
  return {
    schemaVersion: 1,
    dryRun: true,
    trials: distinct('trials') + unstarted,
    needLiveModel: distinct('stale') + unstarted,
    ...(judged.length > 0 && { judgements: unjudged.size }),
    configs: tallies.map(({ config, trials, stale, unstarted }) => ({
      name: config,
      trials: trials.length + unstarted,
      needLiveModel: stale.length + unstarted,
      missedEvidence: trials.filter(({ tally }) => tally.evidence.missed > 0).length,
    })),
  };
}
