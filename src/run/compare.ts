import { InputError } from '../domain/errors.ts';
import { canonicalJson } from '../domain/json.ts';
import type { RunHeader, Study } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import type { Report } from './report.ts';
import { type ComparisonOptions, reportRuns, type Studied } from './report-runs.ts';
import { isScenarioPath, type LoadedScenario, type ScenarioSource } from './scenario/load-scenario.ts';
import { redactFactors } from './trials/trial-spec.ts';

export interface CompareOptions extends ComparisonOptions {
  /** The names of the configurations to compare; by default all that have a run. */
  configs?: readonly string[] | undefined;
  /** A recording's path, in place of the scenario's. */
  recording?: string | undefined;
}

function noRuns(recording: Recording): InputError {
  const mend =
    recording.runs.list().length > 0
      ? 'Run the interrupted command again to resume it.'
      : 'Run `samefacts record` or `replay` first.';
  return new InputError(`${recording.path} has no finished run to compare. ${mend}`);
}

/** A stored run is compared as it was made, which may no longer be what the scenario says. */
function outdated({ configs, inspector }: LoadedScenario, headers: RunHeader[]): string[] {
  return headers.flatMap(({ config, factors, id }) => {
    const now = configs.find(({ name }) => name === config);
    const current = Object.entries(now ? redactFactors(now.factors, inspector) : {});
    const edited = current.filter(
      ([factor, value]) => canonicalJson(value) !== canonicalJson(Reflect.get(factors, factor)),
    );
    if (edited.length === 0) return [];
    return [
      `Run ${id} of "${config}" differs from the scenario in ${edited.map(([factor]) => factor).join(' and ')}. Run \`samefacts replay\` to bring it up to date.`,
    ];
  });
}

function compareNewest(studied: Studied, options: CompareOptions, scenario?: LoadedScenario): Report {
  const { recording, study } = studied;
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
  const warnings = [
    ...studied.warnings,
    ...(scenario ? outdated(scenario, headers) : []),
    ...(unrun.length > 0
      ? [`No finished run yet for ${unrun.map((name) => `"${name}"`).join(', ')}. Run \`samefacts replay\`.`]
      : []),
    ...[...new Set(interrupted.map(({ config }) => `A later run of "${config}" is unfinished, and is not compared.`))],
  ];
  return reportRuns(
    { ...studied, warnings },
    headers.map(({ id }) => recording.runs.load(id)),
    options,
  );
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
  const { withSession } = await import('./session.ts');
  const settings = { access: 'read', offline: true, executes: false, recording: options.recording } as const;
  return withSession(source, settings, (session) =>
    compareNewest({ ...session, study: session.scenario.study }, options, session.scenario),
  );
}
