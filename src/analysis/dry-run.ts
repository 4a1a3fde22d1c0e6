import type { Run } from '../domain/run.ts';
import { scorerStage } from '../domain/scorer.ts';
import type { Trial } from '../domain/trial.ts';
import type { Present } from '../history/assess.ts';
import type { TopUpPlan } from '../history/plan-top-up.ts';
import { groupBy } from '../scoring/group-by.ts';
import { sum } from '../scoring/moments.ts';
import { costOfTrial, trialCosts } from './cost-estimate.ts';

/** What a replay would cost, found by running it offline. A trial stops at its first call that is not recorded. */
export interface DryRun {
  schemaVersion: 1;
  dryRun: true;
  /** Trials that configurations share count once here, and under each of them in `configs`. */
  trials: number;
  needLiveModel: number;
  /** An estimate for the live calls, scorers' included. Null without prices, or a stored trial to go by. */
  cost: number | null;
  configs: { name: string; trials: number; needLiveModel: number; missedEvidence: number; cost: number | null }[];
  /** With scorers: how many would call a model, on the answers that are known already. */
  judgements?: number;
  topUp?: TopUpPlan;
}

const isStale = ({ tally }: Trial): boolean => tally.modelCalls.stale > 0;
const known = (cost: number): number | null => (Number.isNaN(cost) ? null : cost);

/** `costs` is by trial, so that one which configurations share can count once. */
function planOf(run: Run, present: Present) {
  const { study } = present;
  const { trials, factors, judgements = [] } = run;
  const costOf = trialCosts(run, present);
  const forecasts = [...groupBy(trials, ({ question, repeat }) => `${repeat} ${question}`).values()];
  const blocked = forecasts.filter((own) => own.some(isStale));
  // Stages that never started, because a trial before them was stale, will be shown something new.
  const unstarted = blocked.flatMap((own) =>
    factors.stages.map(({ name }) => name).filter((name) => !own.some(({ stage }) => stage === name)),
  );
  // As if every answer still to come were a new one.
  const unjudged = blocked.flatMap(() => Object.keys(study.scorers ?? {}).map(scorerStage));
  const stale = trials.filter(isStale);
  const staleJudgements = judgements.map(({ trial }) => trial).filter(isStale);
  const rest = (trial: Trial): number => Math.max(0, costOf(trial) - costOfTrial(trial, study.prices));
  const costs = new Map([...stale, ...staleJudgements].map((trial) => [trial.id, rest(trial)]));
  const later = sum([...unstarted, ...unjudged].map((stage) => costOf({ stage, member: 0 })));
  return { ...run, stale, staleJudgements, unstarted: unstarted.length, costs, later };
}

export function summariseDryRun(runs: readonly Run[], present: Present): DryRun {
  const plans = runs.map((run) => planOf(run, present));
  const unstarted = sum(plans.map((plan) => plan.unstarted));
  const distinct = (part: 'trials' | 'stale' | 'staleJudgements'): number =>
    new Set(plans.flatMap((plan) => plan[part].map(({ id }) => id))).size;
  const costs = new Map(plans.flatMap((plan) => [...plan.costs]));
  return {
    schemaVersion: 1,
    dryRun: true,
    trials: distinct('trials') + unstarted,
    needLiveModel: distinct('stale') + unstarted,
    cost: known(sum([...costs.values(), ...plans.map(({ later }) => later)])),
    ...(runs.some(({ judgements }) => judgements) && { judgements: distinct('staleJudgements') }),
    configs: plans.map(({ config, trials, stale, unstarted, costs, later }) => ({
      name: config,
      trials: trials.length + unstarted,
      needLiveModel: stale.length + unstarted,
      missedEvidence: trials.filter(({ tally }) => tally.evidence.missed > 0).length,
      cost: known(sum([...costs.values(), later])),
    })),
  };
}
