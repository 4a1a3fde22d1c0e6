import type { Report } from '../analysis/report.ts';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import type { Study } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import { outdatedRuns, uncoveredQuestions } from '../engine/outdated-runs.ts';
import type { RunOptions } from '../engine/session.ts';
import { type ComparisonOptions, type ComparisonSource, reportRuns } from '../queries/report-runs.ts';
import { isScenarioPath, type LoadedScenario, type ScenarioSource } from '../scenario/load-scenario.ts';
import { type Recording, withRecording } from '../store/recording.ts';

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

function compareNewest(compared: ComparisonSource, options: CompareOptions, scenario?: LoadedScenario): Report {
  const { recording, study } = compared;
  const newest = recording.runs.newest();
  const named = options.configs?.length
    ? [...(options.baseline === undefined ? [] : [options.baseline]), ...options.configs]
    : undefined;
  const unknown = named?.find((name) => !newest.has(name));
  if (unknown !== undefined) {
    throw new InputError(
      `${recording.path} has no finished run of "${unknown}". ${suggest(unknown, [...newest.keys()])}`,
    );
  }
  // A configuration that has left the scenario is compared only when it is asked for.
  const listed = [...study.configs, ...(options.baseline === undefined ? [] : [options.baseline])];
  const names = [...new Set([...listed, ...(named ?? [])])].filter((name) => named?.includes(name) ?? true);
  const headers = names.flatMap((name) => newest.get(name) ?? []);
  if (headers.length === 0) throw noRuns(recording);

  const unrun = names.filter((name) => !newest.has(name));
  const interrupted = recording.runs
    .list()
    .filter(({ id, config, status }) => status === 'unfinished' && id > (newest.get(config)?.id ?? Infinity));
  const runs = headers.map(({ id }) => recording.runs.load(id));
  const others = scenario || named ? [] : [...newest.keys()].filter((name) => !names.includes(name));
  const warnings = [
    ...compared.warnings,
    ...(scenario ? outdatedRuns(scenario, runs) : []),
    ...uncoveredQuestions(compared.questions, runs),
    ...(others.length > 0
      ? [
          `These are the configurations of the scenario that ran last. The recording also has runs of ${firstFew(others)}: choose with --config.`,
        ]
      : []),
    ...(unrun.length > 0
      ? [`No finished run yet for ${unrun.map((name) => `"${name}"`).join(', ')}. Run \`samefacts replay\`.`]
      : []),
    ...[...new Set(interrupted.map(({ config }) => `A later run of "${config}" is unfinished, and is not compared.`))],
  ];
  return reportRuns({ ...compared, warnings }, runs, options);
}

/** With no scenario, the newest run's study says what to compare. Imported runs each name only themselves. */
function storedStudy(recording: Recording): Study {
  const finished = recording.runs.finished();
  const latest = finished.at(-1);
  if (!latest) throw noRuns(recording);
  return latest.command === 'import' ? { ...latest.study, configs: [...recording.runs.newest().keys()] } : latest.study;
}

/**
 * Compares each configuration's newest stored run. It executes nothing and writes nothing.
 *
 * @example
 * const report = await compare('recordings/rates.db', { baseline: 'careful', metric: 'log' });
 */
export async function compare(source: ScenarioSource, options: CompareOptions = {}): Promise<Report> {
  if (typeof source === 'string' && !isScenarioPath(source)) {
    return withRecording(source, 'read', (recording) =>
      compareNewest({ recording, study: storedStudy(recording), ...recording.questions.read() }, options),
    );
  }
  const { withSession } = await import('../engine/session.ts');
  const { recording, onLoad } = options;
  const settings = { access: 'read', offline: true, executes: false, recording, onLoad } as const;
  return withSession(source, settings, (session) =>
    compareNewest({ ...session, study: session.scenario.study }, options, session.scenario),
  );
}
