import { sameJson } from '../domain/json.ts';
import { type Question, questionHash } from '../domain/question.ts';
import { isSample, type Run, type RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { Recording } from '../store/recording.ts';
import { historyOf } from './series.ts';
import { memberKeys } from './trial-key.ts';

interface Wanted {
  config: string;
  /** Redacted, as a run stores them. */
  factors: Factors;
  questions: readonly Question[];
}

function holdsAll({ citations, trials }: Run, questions: readonly Question[]): boolean {
  const tried = new Set(trials.map(({ question }) => question));
  return questions.every((one) => tried.has(one.id) && citations.get(one.id)?.questionHash === questionHash(one));
}

/**
 * The run whose trials `--stored` aggregates again: the latest that holds the wanted trials, valid or not. A later run
 * may be an experiment that was since undone, so code that looks like today's or like the accepted run's comes first.
 */
export function storedSource(
  recording: Recording,
  { settings, code }: LoadedScenario,
  { config, factors, questions }: Wanted,
): Run | undefined {
  const keys = memberKeys(factors);
  let runs = historyOf(recording).filter(
    (run) =>
      sameJson(memberKeys(run.factors).slice(0, keys.length), keys) &&
      run.repeats >= settings.repeats &&
      run.study.leakage === settings.leakage &&
      (run.study.clock ?? 'real') === settings.clock &&
      (!isSample(run) || questions.every(({ id }) => recording.runs.cites(run.id, id))),
  );
  const accepted = recording.runs.accepted();
  const held = runs.filter((run) => accepted.get(run.config)?.id === run.id);
  const acceptedCode = (held.find((run) => run.config === config) ?? held.at(-1))?.code;
  const prefer = (isBetter: (run: RunHeader) => boolean): void => {
    if (runs.some(isBetter)) runs = runs.filter(isBetter);
  };
  const stagesOf = ({ stages, aggregation }: Factors): unknown => [stages, aggregation];
  if (factors.stages.length > 0) prefer((run) => sameJson(stagesOf(run.factors), stagesOf(factors)));
  prefer((run) => run.code === code || run.code === acceptedCode);
  prefer((run) => runs.every(({ generation }) => generation <= run.generation));
  prefer((run) => run.code === code);
  let fallback: Run | undefined;
  for (const { id } of runs.toReversed()) {
    const run = recording.runs.loadSoFar(id);
    if (holdsAll(run, questions)) return run;
    fallback ??= run;
  }
  return fallback;
}
