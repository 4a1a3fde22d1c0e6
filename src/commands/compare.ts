import { type ComparisonContext, type ComparisonOptions, compareRuns } from '../analysis/compare-runs.ts';
import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import type { Run, Study } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import type { RunOptions } from '../engine/session.ts';
import { occasionsSoFar } from '../history/occasions.ts';
import { latest, latestOfEach } from '../history/series.ts';
import { buildReport } from '../queries/build-report.ts';
import { isScenarioPath, type ScenarioSource } from '../scenario/load-scenario.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { applyScorers } from './apply-scorers.ts';

export interface CompareOptions extends ComparisonOptions, Pick<RunOptions, 'onLoad'> {
  /** The names of the configurations to compare; by default all that have a run. */
  configs?: readonly string[] | undefined;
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

async function compareLatest(
  source: Source,
  options: CompareOptions,
  rescore?: (runs: Run[]) => Promise<void>,
): Promise<Report> {
  const { recording, scenario } = source;
  const newest = latestOfEach(recording);
  const names = namesToCompare(source, options, [...newest.keys()]);
  const runs = names.flatMap((name) => newest.get(name) ?? []).map(({ id }) => recording.runs.loadSoFar(id));
  if (runs.length === 0) throw noRuns(recording);
  await rescore?.(runs);

  const warnings = [...(source.warnings ?? [])];
  const others = [...newest.keys()].filter((name) => !names.includes(name));
  if (others.length > 0 && !scenario && !options.configs?.length) {
    warnings.push(
      `These are the configurations of the scenario that ran last. The recording also has runs of ${firstFew(others)}: choose with --config.`,
    );
  }
  const unrun = names.filter((name) => !newest.has(name)).map((name) => `"${name}"`);
  if (unrun.length > 0) warnings.push(`No finished run yet for ${unrun.join(', ')}. Run \`samefacts replay\`.`);
  const started = recording.runs.list();
  for (const { config, startedAt } of runs) {
    if (started.some((run) => run.config === config && run.status === 'unfinished' && run.startedAt > startedAt))
      warnings.push(`A later run of "${config}" is unfinished, and is not compared.`);
  }
  return buildReport({ ...source, runs, comparison: compareRuns(runs, { ...source, warnings }, options) });
}

/** With no scenario, the latest run's study says what to compare. Imported runs each name only themselves. */
function storedStudy(recording: Recording): Study {
  const last = latest(recording);
  if (!last) throw noRuns(recording);
  return last.command === 'import' ? { ...last.study, configs: [...latestOfEach(recording).keys()] } : last.study;
}

/**
 * Compares each configuration's newest stored run. It executes nothing and writes nothing.
 *
 * @example
 * const report = await compare('recordings/rates.db', { baseline: 'careful', metric: 'log' });
 */
export async function compare(source: ScenarioSource, options: CompareOptions = {}): Promise<Report> {
  if (typeof source === 'string' && !isScenarioPath(source)) {
    return withRecording(source, 'read', (recording) => {
      const study = storedStudy(recording);
      const questions = study.cumulative ? occasionsSoFar(recording) : recording.questions.read();
      return compareLatest({ recording, study, ...questions }, options);
    });
  }
  const { withSession } = await import('../engine/session.ts');
  const { recording, onLoad } = options;
  const settings = { access: 'read', offline: true, stored: true, recording, onLoad } as const;
  return withSession(source, settings, (session) =>
    compareLatest(session, options, (runs) => applyScorers(session, runs)),
  );
}
