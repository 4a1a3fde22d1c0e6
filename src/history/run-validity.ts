import { counted, whole } from '../domain/phrasing.ts';
import type { Problem, Run, Study } from '../domain/run.ts';
import { groupBy } from '../scoring/group-by.ts';

type Kind = Problem['kind'];

const SPOILS: Partial<Record<Kind, string>> = {
  miss: 'Evidence was missing from the recording',
  stale: 'The run is stale: a model request is not in the recording',
  escape: 'Traffic went round the recorder, or tried to',
  starved: 'The pipeline answered although every search or every model call had failed',
  'guard-failed': 'A guard broke, and refused what it could not judge',
  'provider-search': "The model's provider searched the live web, which cannot be frozen",
};

const WARNS: Partial<Record<Kind, string>> = {
  'provider-search': "The model's provider searched the live web (allowProviderSearch), so that evidence is not frozen",
  'upstream-error': 'A request failed and was never made good',
  unreadable: 'A reply could not be read',
  unobserved: 'The pipeline did something that cannot be observed',
};

const MOST_EXAMPLES = 3;

function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

function examples(faults: { question?: string; message: string }[]): string {
  const distinct = [...groupBy(faults, (fault) => fault.message)];
  const shown = distinct
    .slice(0, MOST_EXAMPLES)
    .map(([message, [first]]) =>
      sentence(first?.question === undefined ? message : `Question ${first.question}: ${message}`),
    );
  if (distinct.length > MOST_EXAMPLES) shown.push(`And ${whole(distinct.length - MOST_EXAMPLES)} more.`);
  return shown.map((example) => (shown.length > 1 ? `\n- ${example}` : ` ${example}`)).join('');
}

function describeProblems(run: Run, headings: Partial<Record<Kind, string>>): string[] {
  const problems: (Problem & { question?: string })[] = [
    ...run.trials
      .filter(({ problems }) => problems.length > 0)
      .flatMap(({ problems, question }) => problems.map((problem) => ({ ...problem, question }))),
    ...run.problems,
  ];
  return [...groupBy(problems, (problem) => problem.kind)].flatMap(([kind, faults]) =>
    headings[kind] ? [`${headings[kind]} (${counted(faults.length, 'time')}).${examples(faults)}`] : [],
  );
}

function describeFailures(run: Run, { onFailure }: Study): string[] {
  const failed = run.forecasts.filter((forecast) => forecast.status === 'failed');
  if (failed.length === 0 || (onFailure !== 'invalid' && failed.length < run.forecasts.length)) return [];
  const faults = failed.map(({ question, reason }) => ({ question, message: reason ?? 'no reason was given' }));
  const fix =
    failed.length < run.forecasts.length ? "\nMend them, or set the scenario's onFailure to half, worst or drop." : '';
  return [`${whole(failed.length)} of ${counted(run.forecasts.length, 'forecast')} failed.${examples(faults)}${fix}`];
}

export function isStale(run: Run): boolean {
  const stale = (problem: Problem): boolean => problem.kind === 'stale';
  return (
    run.problems.some(stale) ||
    run.trials.some((trial) => trial.tally.modelCalls.stale > 0 || trial.problems.some(stale))
  );
}

/** Why a run's scores cannot be believed, as sentences; none where they can. */
export function whyInvalid(run: Run, study: Study = run.study): string[] {
  if (run.status !== 'complete') return ['The run was not finished. Run the same command again to resume it.'];
  // With more shards than questions, some are rightly empty.
  if (run.forecasts.length === 0) return run.shard === null ? ['The run has no forecasts.'] : [];
  const unavailable = new Set(run.problems.filter(({ kind }) => kind === 'stale').map(({ message }) => message));
  const problems = describeProblems(run, {
    ...SPOILS,
    ...(study.allowProviderSearch && { 'provider-search': undefined }),
    ...(unavailable.size > 0 && { stale: 'The run is stale: --stored lacks a trial' }),
  });
  if (problems.length === 0 && run.trials.some(({ tally }) => tally.evidence.missed + tally.modelCalls.stale > 0)) {
    problems.push('The recording could not answer every request.');
  }
  // A trial that a miss brought down has been explained already, and no policy on failures would excuse it.
  const explained = new Set(
    run.trials
      .filter((trial) => trial.problems.some(({ kind }) => kind === 'miss' || kind === 'stale'))
      .map((trial) => trial.question),
  );
  const unexplained = run.forecasts.some(
    ({ status, question, reason }) => status === 'failed' && !explained.has(question) && !unavailable.has(reason ?? ''),
  );
  return [...problems, ...(unexplained ? describeFailures(run, study) : [])];
}

/** What is doubtful about a run without spoiling it. */
export function runWarnings(run: Run, study: Study): string[] {
  return [
    ...(run.shard
      ? [`The run covers only shard ${run.shard} of the questions. Merge the shards to score them all.`]
      : []),
    ...describeProblems(run, study.allowProviderSearch ? WARNS : { ...WARNS, 'provider-search': undefined }),
  ];
}
