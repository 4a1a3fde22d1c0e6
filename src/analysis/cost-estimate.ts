import { moneyFor } from '../domain/cost.ts';
import type { Price } from '../domain/provider.ts';
import type { Run } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { Trial } from '../domain/trial.ts';
import type { Present } from '../history/assess.ts';
import { runsLike } from '../history/series.ts';
import { mean, sum } from '../scoring/moments.ts';

type Step = Pick<Trial, 'stage' | 'member'>;

/** The mean cost of a whole trial of one step; NaN where it cannot be told. */
export type TrialCost = (step: Step) => number;

const BYTES_PER_TOKEN = 4;

const isWhole = ({ status, tally }: Trial): boolean => status !== 'failed' && tally.modelCalls.stale === 0;

function settingsOf({ model, prompt, stages }: Factors, step: Step): { model: string | undefined; prompt: string } {
  const models = [model].flat();
  const stage = stages.find(({ name }) => name === step.stage);
  return { model: stage?.model ?? models[step.member % models.length], prompt: stage?.prompt ?? prompt };
}

/** What a trial's calls cost, or would with another model and prompt in place of its own. */
export function costOfTrial(
  trial: Trial,
  prices: Record<string, Price>,
  change?: { from: Factors; to: Factors; step: Step },
): number {
  const [old, now] = change ? [settingsOf(change.from, trial), settingsOf(change.to, change.step)] : [];
  const added = (Buffer.byteLength(now?.prompt ?? '') - Buffer.byteLength(old?.prompt ?? '')) / BYTES_PER_TOKEN;
  const isSwapped = now?.model !== old?.model;
  // A pipeline may ask for its configuration's model under another name.
  const namesOwn = trial.models.some(({ model }) => model === old?.model);
  return sum(
    trial.models.map(({ model, answeredAs, usage, calls, uncounted }) => {
      const names = isSwapped && (model === old?.model || !namesOwn) ? [now?.model] : [model, ...answeredAs];
      const name = names.find((one) => one !== undefined && Object.hasOwn(prices, one));
      if (name === undefined || uncounted > 0) return Number.NaN;
      const input = Math.max(usage.cachedInput, usage.input + added * calls);
      return moneyFor({ ...usage, input }, prices[name] as Price);
    }),
  );
}

/** Prices a run's missing trials by the stored ones most like them. */
export function trialCosts(run: Run, { recording, study: { prices } }: Present): TrialCost {
  const costs = new Map<string, number>();
  const estimate: TrialCost = (step) => {
    for (const { trials, judgements = [], factors } of recording ? runsLike(recording, run.config) : []) {
      const change = trials.some(({ stage }) => stage === step.stage)
        ? { from: factors, to: run.factors, step }
        : undefined;
      const all = change ? trials : judgements.map(({ trial }) => trial);
      const alike = all.filter((trial) => trial.stage === step.stage && isWhole(trial));
      if (alike.length > 0) return mean(alike.map((trial) => costOfTrial(trial, prices, change)));
    }
    return Number.NaN;
  };
  return (step) => {
    const key = JSON.stringify([step.stage, settingsOf(run.factors, step).model]);
    if (!costs.has(key)) costs.set(key, estimate(step));
    return costs.get(key) as number;
  };
}
