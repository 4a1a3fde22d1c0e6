import { sameAnswer } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { kindOf } from '../kinds/index.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import { redactFactors } from '../scenario/redact-factors.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { changedFactors } from './changed-factors.ts';
import { aggregateOf, memberTrials } from './member-trials.ts';

/** A function's text does not show a change in what it calls or closes over. Its results do. */
function aggregatesDifferently(config: ResolvedConfig, run: Run, questions: readonly Question[]): boolean {
  const membersOf = memberTrials(run);
  const byId = new Map(questions.map((question) => [question.id, question]));
  return run.forecasts.some((forecast) => {
    const { aggregate, question: id } = forecast;
    const question = byId.get(id) ?? { id, text: '' };
    if (aggregate === null || !kindOf(question).fits(aggregate, question)) return false;
    return !sameAnswer(aggregateOf(config, question, membersOf(forecast)), aggregate);
  });
}

/** The settings of a configuration that are no longer those of its stored run. */
export function changedSettings(
  run: Run,
  config: ResolvedConfig,
  { inspector, settings, questions = [] }: LoadedScenario,
): string[] {
  const changed: string[] = changedFactors(run.factors, redactFactors(config.factors, inspector));
  const mayHideEdit = run.id !== 0 && changed.length === 0 && typeof config.aggregation === 'function';
  if (mayHideEdit && aggregatesDifferently(config, run, questions)) changed.push('aggregation');
  if (run.repeats !== settings.repeats) changed.push('repeats');
  if (run.study.leakage !== settings.leakage) changed.push('leakage');
  if ((run.study.clock ?? 'real') !== settings.clock) changed.push('clock');
  if (Boolean(run.study.isolate) !== Boolean(settings.isolate)) changed.push('isolate');
  return changed;
}
