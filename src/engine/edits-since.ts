import type { Run } from '../domain/run.ts';
import { changedFactors } from '../history/changed-factors.ts';
import { memberTrials } from '../history/member-trials.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { redactFactors } from '../scenario/trial-spec.ts';
import { aggregateOf, answersOf } from './forecast.ts';

/** A function's text does not show a change in a value that it closes over. Its results do. */
function aggregatesDifferently(config: ResolvedConfig, run: Run): boolean {
  const membersOf = memberTrials(run);
  return run.forecasts.some(
    (forecast) =>
      forecast.aggregate !== null &&
      aggregateOf(config, forecast.question, answersOf(membersOf(forecast))) !== forecast.aggregate,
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
