import { changedFactors } from '../compare/changed-factors.ts';
import type { Run } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { LoadedScenario } from './scenario/load-scenario.ts';
import type { ResolvedConfig } from './scenario/resolve-configs.ts';
import { aggregateOf } from './trials/forecast.ts';
import { redactFactors } from './trials/trial-spec.ts';

/** A function's text does not show a change in a value that it closes over. Its results do. */
function aggregatesDifferently(config: ResolvedConfig, { forecasts, trials }: Run): boolean {
  const placeOf = ({ question, repeat }: { question: string; repeat: number }): string => `${repeat} ${question}`;
  const members = groupBy(
    trials.filter(({ stage }) => stage === null),
    placeOf,
  );
  return forecasts.some(
    (forecast) =>
      forecast.aggregate !== null &&
      aggregateOf(config, forecast.question, members.get(placeOf(forecast)) ?? []) !== forecast.aggregate,
  );
}

/** The settings of a configuration, apart from the pipeline's code, that are no longer those of its stored run. */
export function editsSince(run: Run, config: ResolvedConfig, { inspector, settings }: LoadedScenario): string[] {
  const factors = changedFactors(run.factors, redactFactors(config.factors, inspector));
  const mayHideEdit = factors.length === 0 && typeof config.aggregation === 'function';
  return [
    ...factors,
    mayHideEdit && aggregatesDifferently(config, run) && 'aggregation',
    run.repeats !== settings.repeats && 'repeats',
    run.study.leakage !== settings.leakage && 'leakage',
  ].filter((edit) => edit !== false);
}
