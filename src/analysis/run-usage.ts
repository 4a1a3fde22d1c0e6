import { moneyFor } from '../domain/cost.ts';
import type { Price, Usage } from '../domain/provider.ts';
import type { Run } from '../domain/run.ts';
import { emptyTally, type ModelUse, type Tally } from '../domain/trial.ts';
import { groupBy } from '../scoring/group-by.ts';
import { sum } from '../scoring/moments.ts';
import type { ConfigSummary } from './config-summary.ts';

function addInto<Counts extends { [Key in keyof Counts]: number }>(total: Counts, more: Counts): Counts {
  for (const key in total) (total[key] as number) += more[key];
  return total;
}

function totalUsage(usages: Usage[]): Usage {
  return usages.reduce(addInto, { input: 0, cachedInput: 0, output: 0 });
}

export function totalTally(run: Pick<Run, 'trials'>): Tally {
  const total = emptyTally();
  for (const { tally } of run.trials) {
    addInto(total.evidence, tally.evidence);
    addInto(total.modelCalls, tally.modelCalls);
  }
  return total;
}

/** The calls of these runs, by the model that the request named. */
export function modelsUsed(...runs: Pick<Run, 'trials'>[]): ModelUse[] {
  const uses = runs.flatMap((run) => run.trials.flatMap((trial) => trial.models));
  return [...groupBy(uses, (use) => use.model)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([model, all]) => ({
      model,
      calls: sum(all.map((use) => use.calls)),
      uncounted: sum(all.map((use) => use.uncounted)),
      answeredAs: [...new Set(all.flatMap((use) => use.answeredAs))].sort(),
      usage: totalUsage(all.map((use) => use.usage)),
      liveUsage: totalUsage(all.map((use) => use.liveUsage)),
      firstAt: all.map((use) => use.firstAt).sort()[0] as string,
      lastAt: all
        .map((use) => use.lastAt)
        .sort()
        .at(-1) as string,
    }));
}

function costOf(models: ModelUse[], prices: Record<string, Price>): Pick<RunUsage, 'cost' | 'warnings'> {
  if (models.length === 0 || Object.keys(prices).length === 0) return { cost: null, warnings: [] };
  const cost = { total: 0, live: 0 };
  for (const { model, answeredAs, usage, liveUsage } of models) {
    const name = [model, ...answeredAs].find((candidate) => Object.hasOwn(prices, candidate));
    const price = name === undefined ? undefined : prices[name];
    if (!price) return { cost: null, warnings: [`No cost is shown, as the scenario's prices lack "${model}".`] };
    addInto(cost, { total: moneyFor(usage, price), live: moneyFor(liveUsage, price) });
  }
  const uncounted = sum(models.map((use) => use.uncounted));
  return {
    cost,
    warnings: uncounted > 0 ? [`The cost is too low: ${uncounted} of the model's replies gave no token counts.`] : [],
  };
}

/** A forecast's members run side by side, and its stages one after another. Searches are left out: the pool's take no time. */
export function latencyOf({ trials }: Pick<Run, 'trials'>): ConfigSummary['latency'] {
  const forecasts = [...groupBy(trials, ({ question, repeat }) => `${repeat} ${question}`).values()];
  const waits = forecasts.map((own) => {
    const steps = [...groupBy(own, ({ stage }) => stage).values()];
    return sum(steps.map((step) => Math.max(...step.map(({ tally }) => tally.modelMs ?? 0))));
  });
  const sorted = waits.filter((wait) => wait > 0).sort((a, b) => a - b);
  const secondsAt = (share: number): number => (sorted[Math.ceil(share * sorted.length) - 1] as number) / 1000;
  return sorted.length > 0 ? { median: secondsAt(0.5), p95: secondsAt(0.95) } : null;
}

type RunUsage = Required<Pick<ConfigSummary, 'evidence' | 'modelCalls' | 'models' | 'tokens' | 'cost' | 'warnings'>>;

export function usageOf(run: Pick<Run, 'trials'>, prices: Record<string, Price>): RunUsage {
  const models = modelsUsed(run);
  return { ...totalTally(run), models, tokens: totalUsage(models.map((use) => use.usage)), ...costOf(models, prices) };
}
