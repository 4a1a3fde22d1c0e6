import { InputError } from '../domain/errors.ts';
import { capitalised } from '../domain/phrasing.ts';
import type { Study } from '../domain/study.ts';
import { suggest } from '../domain/suggest.ts';
import { DEFAULT_MARGIN } from '../scoring/loss.ts';

export interface MetricFacts {
  /** In a sentence, and over a column. */
  label: string;
  short: string;
  higherIsBetter: boolean;
  /** The default for the largest difference that does not matter. */
  margin: number;
}

/** A margin of 0.02 in log score is about 3 points of baseline score on a yes-or-no question. */
const BUILT_IN: Record<string, MetricFacts> = {
  brier: { label: 'Brier score', short: 'Brier', higherIsBetter: false, margin: DEFAULT_MARGIN.brier },
  crps: { label: 'CRPS', short: 'CRPS', higherIsBetter: false, margin: 0.005 },
  log: { label: 'log score', short: 'log', higherIsBetter: false, margin: DEFAULT_MARGIN.log },
  baseline: { label: 'baseline score', short: 'baseline', higherIsBetter: true, margin: 3 },
  peer: { label: 'peer score', short: 'peer', higherIsBetter: true, margin: 3 },
  exact: { label: 'exact match', short: 'exact', higherIsBetter: true, margin: 0.02 },
  f1: { label: 'F1', short: 'F1', higherIsBetter: true, margin: 0.02 },
};

export const BUILT_IN_METRICS: readonly string[] = Object.keys(BUILT_IN);

export const isBuiltIn = (metric: string): boolean => Object.hasOwn(BUILT_IN, metric);

/** Any name that is not built in is a scorer's. */
export function metricFacts(metric: string, scorers: Study['scorers'] = {}): MetricFacts {
  if (isBuiltIn(metric)) return BUILT_IN[metric] as MetricFacts;
  const label = /score$/i.test(metric) ? metric : `${metric} score`;
  return { label, short: metric, higherIsBetter: scorers[metric]?.higherIsBetter ?? true, margin: 0.02 };
}

export function checkMetric(metric: string, known: readonly string[], place: string): void {
  if (known.includes(metric)) return;
  const fault = isBuiltIn(metric)
    ? `"${metric}" does not score this kind of question. Use one of: ${known.join(', ')}.`
    : `unknown metric ${JSON.stringify(metric)}. ${suggest(String(metric), known)}`;
  throw new InputError(`${place}: ${fault}`);
}

/** To start a sentence: "Brier difference". A scorer's name stays as it was written. */
export function differenceName(metric: string): string {
  const name = metric === 'brier' ? 'Brier' : metricFacts(metric).label;
  return `${isBuiltIn(metric) ? capitalised(name) : name} difference`;
}
