import type { Run } from '../domain/run.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { changedFactors } from './changed-factors.ts';
import { aggregateOf, answersOf, memberTrials } from './member-trials.ts';

/** A function's text does not show a change in what it calls or closes over. Its results do. */
function aggregatesDifferently(config: ResolvedConfig, run: Run): boolean {
  const membersOf = memberTrials(run);
  return run.forecasts.some(
    (forecast) =>
      forecast.aggregate !== null &&
      aggregateOf(config, forecast.question, answersOf(membersOf(forecast))) !== forecast.aggregate,
  );
}

/** The settings of a configuration that are no longer those of its stored run. */
export function changedSettings(run: Run, config: ResolvedConfig, { inspector, settings }: LoadedScenario): string[] {
  const changed: string[] = changedFactors(run.factors, redactFactors(config.factors, inspector));
  const mayHideEdit = run.id !== 0 && changed.length === 0 && typeof config.aggregation === 'function';
  if (mayHideEdit && aggregatesDifferently(config, run)) changed.push('aggregation');
  if (run.repeats !== settings.repeats) changed.push('repeats');
  if (run.study.leakage !== settings.leakage) changed.push('leakage');
  return changed;
}
