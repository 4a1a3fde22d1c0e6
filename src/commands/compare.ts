import { type ComparisonContext, type ComparisonOptions, compareRuns } from '../analysis/compare-runs.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import { isSample, onQuestions, type Run, type RunHeader, type Study } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import type { RunOptions } from '../engine/session.ts';
import { occasionsSoFar } from '../history/occasions.ts';
import { historyOf, latest, latestOfEach } from '../history/series.ts';
import { buildReport } from '../queries/build-report.ts';
import { isScenarioPath, type ScenarioSource } from '../scenario/load-scenario.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { applyScorers } from './apply-scorers.ts';

export interface CompareOptions extends ComparisonOptions, Pick<RunOptions, 'onLoad'> {
  /** The names of the configurations to compare; by default all that have a run. */
  configs?: readonly string[] | undefined;
  /** The ids of runs to compare, each in place of its configuration's newest. */
  runs?: readonly number[] | undefined;
  /** A recording's path, in place of the scenario's. */
  recording?: string | undefined;
}

function noRuns(recording: Recording): InputError {
  const fix =
    recording.runs.list().length > 0
      ? 'Run the interrupted command again to resume it.'
      : 'Run `samefacts record` or `replay` first.';
  return new InputError(`${recording.path} has no finished run to compare. ${fix}`);
}

interface Source extends ComparisonContext {
  recording: Recording;
  questions: Question[];
  audits: boolean;
}

function chosenRuns(recording: Recording, ids: readonly number[] = []): RunHeader[] {
  const chosen = historyOf(recording).filter(({ id }) => ids.includes(id));
  const unknown = ids.find((id) => !chosen.some((run) => run.id === id));
  if (unknown !== undefined)
    throw new InputError(`--run: ${recording.path} has no finished run ${unknown}. \`samefacts runs\` lists its runs.`);
  const twice = chosen.find((run) => chosen.some(({ id, config }) => config === run.config && id !== run.id));
  if (twice)
    throw new InputError(`--run: two of these are runs of "${twice.config}". Give one for each configuration.`);
  return chosen;
}

/** The configurations to compare. One that has left the scenario is compared only when it is asked for. */
function namesToCompare(
  { recording, study }: Source,
  { baseline, configs = [] }: CompareOptions,
  run: string[],
): string[] {
  const asked = [...(baseline === undefined ? [] : [baseline]), ...configs];
  const names = [...new Set([...study.configs, ...asked])];
  if (configs.length === 0) return names;
  const unknown = asked.find((name) => !run.includes(name));
  if (unknown === undefined) return names.filter((name) => asked.includes(name));
  throw new InputError(`${recording.path} has no finished run of "${unknown}". ${suggest(unknown, run)}`);
}

/** Beside a sample every run is cut to its questions, so that scores and costs are of the same ones. */
function onSampledQuestions(runs: Run[], all: Question[]): { runs: Run[]; questions: Question[] } {
  const samples = runs.filter(isSample);
  if (samples.length === 0) return { runs, questions: all };
  const questions = all.filter(({ id }) => samples.every(({ citations }) => citations.has(id)));
  if (questions.length === 0)
    throw new InputError('These partial runs have no question in common. Replay them together, or choose with --run.');
  const ids = new Set(questions.map(({ id }) => id));
  return { runs: runs.map((run) => onQuestions(run, ids)), questions };
}

async function compareLatest(
  source: Source,
  given: CompareOptions,
  rescore?: (runs: Run[]) => Promise<unknown>,
): Promise<Report> {
  const { recording, scenario } = source;
  const chosen = new Map(chosenRuns(recording, given.runs).map((run) => [run.config, run]));
  const options = { ...given, configs: [...(given.configs ?? []), ...chosen.keys()] };
  const newest = new Map([...latestOfEach(recording), ...chosen]);
  // Or one configuration's try on a few questions would narrow the comparison of all the others.
  if (options.configs.length === 0 && ![...newest.values()].every(isSample))
    for (const [name, run] of newest) if (isSample(run) && name !== given.baseline) newest.delete(name);
  const names = namesToCompare(source, options, [...newest.keys()]);
  const loaded = names.flatMap((name) => newest.get(name) ?? []).map(({ id }) => recording.runs.loadSoFar(id));
  if (loaded.length === 0) throw noRuns(recording);
  const { runs, questions } = onSampledQuestions(loaded, source.questions);
  await rescore?.(runs);

  const warnings = [...(source.warnings ?? [])];
  const others = [...newest.keys()].filter((name) => !names.includes(name));
  if (others.length > 0 && !scenario && !options.configs.length) {
    warnings.push(
      `These are the configurations of the scenario that ran last. The recording also has runs of ${firstFew(others)}: choose with --config.`,
    );
  }
  const unrun = names.filter((name) => !newest.has(name)).map((name) => `"${name}"`);
  if (unrun.length > 0)
    warnings.push(
      `No finished run yet for ${unrun.join(', ')}${historyOf(recording).some(isSample) ? ' on all the questions' : ''}. Run \`samefacts replay\`.`,
    );
  const started = recording.runs.list().filter((run) => !isSample(run));
  for (const { config, startedAt } of runs) {
    if (started.some((run) => run.config === config && run.status === 'unfinished' && run.startedAt > startedAt))
      warnings.push(`A later run of "${config}" is unfinished, and is not compared.`);
  }
  // To judge the pool's answers is to read every document, so without the audits such a comparison gets no scope.
  const isPutOff = !source.audits && runs.some(({ trials }) => trials.some(({ tally }) => tally.evidence.pool > 0));
  const context = { ...source, questions, warnings, recording: isPutOff ? undefined : recording };
  return buildReport({ ...source, questions, runs, comparison: compareRuns(runs, context, options) });
}

/** With no scenario, the latest run's study says what to compare. Imported runs each name only themselves. */
function storedStudy(recording: Recording, { runs }: CompareOptions): Study {
  const last = chosenRuns(recording, runs).at(-1) ?? latest(recording);
  if (!last) throw noRuns(recording);
  return last.command === 'import' ? { ...last.study, configs: [...latestOfEach(recording).keys()] } : last.study;
}

/** As `compare`, which always runs the audits. */
export async function compareStored(
  source: ScenarioSource,
  options: CompareOptions,
  { audits }: { audits: boolean },
): Promise<Report> {
  if (typeof source === 'string' && !isScenarioPath(source)) {
    return withRecording(source, 'read', (recording) => {
      const study = storedStudy(recording, options);
      const questions = study.cumulative ? occasionsSoFar(recording) : recording.questions.read();
      return compareLatest({ recording, audits, study, ...questions }, options);
    });
  }
  const { withSession } = await import('../engine/session.ts');
  const { recording, onLoad } = options;
  const settings = { access: 'read', offline: true, stored: true, recording, onLoad } as const;
  return withSession(source, settings, (session) =>
    compareLatest({ ...session, audits }, options, (runs) => applyScorers(session, runs)),
  );
}

/**
 * Compares each configuration's newest stored run. It executes nothing and writes nothing.
 *
 * @example
 * const report = await compare('recordings/rates.db', { baseline: 'careful', metric: 'log' });
 */
export function compare(source: ScenarioSource, options: CompareOptions = {}): Promise<Report> {
  return compareStored(source, options, { audits: true });
}
