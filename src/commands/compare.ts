import { type ComparisonContext, type ComparisonOptions, compareRuns } from '../analysis/compare-runs.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import { isSample, type Run, type RunHeader } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import { suggest } from '../domain/suggest.ts';
import type { RunOptions } from '../engine/session.ts';
import { occasionsSoFar } from '../history/occasions.ts';
import { historyOf, latest, latestOfEach } from '../history/series.ts';
import {
  asVersion,
  changedVersions,
  onSampledQuestions,
  type RunName,
  runsNamed,
  withoutInherited,
} from '../history/versions.ts';
import { buildReport } from '../queries/build-report.ts';
import { isScenarioPath, type ScenarioSource } from '../scenario/load-scenario.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { applyScorers } from './apply-scorers.ts';

export interface CompareOptions extends ComparisonOptions, Pick<RunOptions, 'onLoad'> {
  /** The names of the configurations to compare; by default all that have a run. */
  configs?: readonly string[] | undefined;
  /**
   * Runs to compare, each in place of its configuration's newest: by id, by label, or as `accepted` or `newest`. Of
   * several runs of one configuration, the later ones are compared with the first.
   */
  runs?: readonly (number | string)[] | undefined;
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

interface Chosen {
  run: RunHeader;
  name: RunName;
}

/** `configs` narrows a name that stands for several runs. */
function chosenRuns(recording: Recording, { runs = [], configs = [] }: CompareOptions): Chosen[] {
  return [...new Set(runs.map(String))].flatMap((name) => {
    const all = runsNamed(recording, name, '--run');
    const asked = all.filter(({ config }) => all.length === 1 || configs.length === 0 || configs.includes(config));
    if (asked.length === 0)
      throw new InputError(`--run: "${name}" names no run of ${configs.join(', ') || 'any configuration'}.`);
    return asked.map((run) => ({ run, name }));
  });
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

/** One run for each configuration: the chosen one, or else its newest. */
function oneOfEach(source: Source, given: CompareOptions, chosen: Chosen[]): { runs: Run[]; warnings: string[] } {
  const { recording, scenario } = source;
  const options = { ...given, configs: [...(given.configs ?? []), ...chosen.map(({ run }) => run.config)] };
  const newest = new Map([...latestOfEach(recording), ...chosen.map(({ run }) => [run.config, run] as const)]);
  // Or one configuration's try on a few questions would narrow the comparison of all the others.
  if (options.configs.length === 0 && ![...newest.values()].every(isSample))
    for (const [name, run] of newest) if (isSample(run) && name !== given.baseline) newest.delete(name);
  const names = namesToCompare(source, options, [...newest.keys()]);
  const runs = names.flatMap((name) => newest.get(name) ?? []).map(({ id }) => recording.runs.loadSoFar(id));
  if (runs.length === 0) throw noRuns(recording);

  const warnings: string[] = [];
  const others = [...newest.keys()].filter((name) => !names.includes(name));
  if (others.length > 0 && !scenario && !options.configs.length) {
    warnings.push(
      `These are the configurations of the scenario that ran last. The recording also has runs of ${firstFew(others)}: choose with --config.`,
    );
  }
  const unrun = names.filter((name) => !newest.has(name)).map((name) => `"${name}"`);
  const whole = historyOf(recording).some(isSample) ? ' on all the questions' : '';
  if (unrun.length > 0) warnings.push(`No finished run yet for ${unrun.join(', ')}${whole}. Run \`samefacts replay\`.`);
  const started = recording.runs.list().filter((run) => !isSample(run));
  for (const { config, startedAt } of runs) {
    if (started.some((run) => run.config === config && run.status === 'unfinished' && run.startedAt > startedAt))
      warnings.push(`A later run of "${config}" is unfinished, and is not compared.`);
  }
  return { runs, warnings };
}

function versionsOf({ recording }: Source, chosen: Chosen[]): Run[] {
  const versions = chosen
    .map(({ run, name }) => asVersion(recording.runs.loadSoFar(run.id), name))
    .map(withoutInherited);
  // Runs that were named one by one are all wanted.
  const isOneByOne = new Set(chosen.map(({ name }) => name)).size === chosen.length;
  return isOneByOne ? versions : changedVersions(onSampledQuestions(versions));
}

async function compareLatest(
  source: Source,
  options: CompareOptions,
  rescore?: (runs: Run[]) => Promise<unknown>,
): Promise<Report> {
  const { recording } = source;
  const chosen = chosenRuns(recording, options);
  const areVersions = new Set(chosen.map(({ run }) => run.config)).size < chosen.length;
  const found = areVersions ? { runs: versionsOf(source, chosen), warnings: [] } : oneOfEach(source, options, chosen);
  const runs = onSampledQuestions(found.runs);
  const sample = runs.find(isSample);
  const questions = source.questions.filter(({ id }) => sample?.citations.has(id) ?? true);
  await rescore?.(runs);

  const warnings = [...(source.warnings ?? []), ...found.warnings];
  // To judge the pool's answers is to read every document, so without the audits such a comparison gets no scope.
  const isPutOff = !source.audits && runs.some(({ trials }) => trials.some(({ tally }) => tally.evidence.pool > 0));
  const context = { ...source, questions, warnings, recording: isPutOff ? undefined : recording };
  return buildReport({ ...source, questions, runs, comparison: compareRuns(runs, context, options) });
}

/** With no scenario, the latest run's study says what to compare. Imported runs each name only themselves. */
function storedStudy(recording: Recording, options: CompareOptions): Study {
  const ids = chosenRuns(recording, options).map(({ run }) => run.id);
  const last = historyOf(recording).findLast(({ id }) => ids.includes(id)) ?? latest(recording);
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
