import { type Question, questionHash } from '../domain/question.ts';
import { isSample, type Run } from '../domain/run.ts';
import type { Study } from '../domain/study.ts';
import type { Problem } from '../domain/trial.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';
import { changedSettings } from './changed-settings.ts';
import { type Finding, finding } from './finding.ts';
import { toppedUpSince } from './top-ups.ts';

/** What a run is held against. Each part that is given adds its checks. */
export interface Present {
  study: Study;
  /** As they stand now. */
  questions?: readonly Question[] | undefined;
  recording?: Recording | undefined;
  scenario?: LoadedScenario | undefined;
}

interface Fault {
  question?: string | undefined;
  message: string;
}

const ONLY_WARN: Problem['kind'][] = ['upstream-error', 'unreadable', 'unobserved'];
const MOST_EXAMPLES = 3;
const MOST_ADDED_FIELDS = 8;

function fromFaults(code: Finding['code'], invalid: boolean, faults: Fault[]): Finding {
  const distinct = [...groupBy(faults, ({ message }) => message)];
  const details = distinct
    .slice(0, MOST_EXAMPLES)
    .map(([message, [first]]) => (first?.question === undefined ? message : `Question ${first.question}: ${message}`));
  const questions = [...new Set(faults.flatMap(({ question }) => question ?? []))];
  return finding(code, invalid, { count: faults.length, questions, details, more: distinct.length - details.length });
}

function problemsOf(run: Run, study: Study): Finding[] {
  const faults = [
    ...run.trials.flatMap(({ problems, question }) =>
      // The fault that stopped a trial from running names its own question.
      problems.map(({ kind, message }) => ({ kind, message, question: kind === 'not-run' ? undefined : question })),
    ),
    // Only `--stored` gives a whole run a stale problem.
    ...run.problems.map(
      ({ kind, message }) => ({ kind: kind === 'stale' ? 'trial-not-stored' : kind, message }) as const,
    ),
  ];
  const warns: string[] = study.allowProviderSearch ? [...ONLY_WARN, 'provider-search'] : ONLY_WARN;
  const found = [...groupBy(faults, ({ kind }) => kind)].map(([kind, all]) =>
    fromFaults(kind, !warns.includes(kind), all),
  );
  const isUnanswered = run.trials.some(({ tally }) => tally.evidence.missed + tally.modelCalls.stale > 0);
  return isUnanswered && isValid(found) ? [...found, finding('miss', true)] : found;
}

/** A forecast that a miss brought down is explained by the miss, and no policy on failures would excuse it. */
function failuresOf(run: Run, study: Study, problems: Finding[]): Finding[] {
  const failed = run.forecasts.filter(({ status }) => status === 'failed');
  const missed = new Set(
    problems.flatMap(({ code, questions }) => (['miss', 'stale', 'diverged'].includes(code) ? questions : [])),
  );
  const notStored = new Set(run.problems.map(({ message }) => message));
  const isExcused = study.onFailure !== 'invalid' && failed.length < run.forecasts.length;
  if (isExcused || failed.every(({ question, reason }) => missed.has(question) || notStored.has(reason ?? '')))
    return [];
  const faults = failed.map(({ question, reason }) => ({ question, message: reason ?? 'no reason was given' }));
  return [fromFaults('failed', true, faults)];
}

/** Whether the hash is that of the question without some of its own fields: columns that were added since. */
function lackedFields({ id, text, asOf, outcome, cluster, resolvesAt, ...own }: Question, hash: string): boolean {
  const fields = Object.entries(own).reverse();
  for (let added = 1; added < 2 ** Math.min(fields.length, MOST_ADDED_FIELDS); added++) {
    const kept = fields.filter((_, at) => at >= MOST_ADDED_FIELDS || !(added & (1 << at)));
    if (questionHash({ id, text, asOf, ...Object.fromEntries(kept) }) === hash) return true;
  }
  return false;
}

/** A forecast of one question must never be scored against the outcome of another. */
function againstQuestions({ citations, command, shard }: Run, questions: readonly Question[]): Finding[] {
  const codeOf = (question: Question): Finding['code'] | undefined => {
    const hash = citations.get(question.id)?.questionHash;
    if (hash === undefined) return shard === null ? 'questions-uncovered' : undefined;
    if (hash === questionHash(question)) return undefined;
    return lackedFields(question, hash) ? 'fields-added' : 'question-changed';
  };
  return [...groupBy(questions, codeOf)].flatMap(([code, all]) => {
    // An imported run was made elsewhere, from its own wording of the questions.
    const invalid = code === 'question-changed' && command !== 'import';
    return code ? finding(code, invalid, { questions: all.map(({ id }) => id) }) : [];
  });
}

function againstRecording(run: Run, recording: Recording): Finding[] {
  const found: Finding[] = [];
  if (run.generation < recording.runs.generation() && run.trials.some(({ models }) => models.length > 0)) {
    found.push(finding('older-samples', false));
  }
  // New evidence changes only what the pool answers.
  const pooled = run.trials.filter(({ tally }) => tally.evidence.pool + tally.evidence.fixed > 0);
  const questions = [...new Set(pooled.map(({ question }) => question))].filter(
    (id) => run.citations.get(id)?.evidenceDigest !== recording.questionDigest(id),
  );
  if (questions.length > 0) found.push(finding('evidence-added', false, { questions }));
  const toppedUp = toppedUpSince(recording, run);
  if (toppedUp.length > 0) found.push(finding('topped-up', false, { questions: toppedUp }));
  return found;
}

function againstScenario(run: Run, scenario: LoadedScenario): Finding[] {
  const config = scenario.configs.find(({ name }) => name === run.config);
  if (!config) return [];
  const details = changedSettings(run, config, scenario);
  const found = details.length > 0 ? [finding('settings-changed', false, { details })] : [];
  const isCodeKnown = scenario.code !== undefined && run.code !== '' && run.code !== 'import';
  return isCodeKnown && run.code !== scenario.code ? [...found, finding('code-changed', false)] : found;
}

function partOf(run: Run): Finding[] {
  if (isSample(run)) return [finding('sample', false, { questions: [...run.citations.keys()].sort() })];
  return run.shard === null ? [] : [finding('shard', false, { details: [run.shard] })];
}

function byEarlierCode({ madeBy, code, citations }: Run): Finding[] {
  const questions = [...citations.keys()].filter((id) => (madeBy?.get(id)?.code ?? code) !== code).sort();
  return questions.length > 0 ? [finding('earlier-code', false, { questions })] : [];
}

/** Every reason to doubt a run: what went wrong in it, and what has changed since. `explain` puts them in words. */
export function assess(run: Run, { study, questions, recording, scenario }: Present): Finding[] {
  if (run.status !== 'complete') return [finding('unfinished', true)];
  // With more shards than questions, some are rightly empty. So is a day with no open question.
  if (run.forecasts.length === 0 && run.shard === null && !(study.cumulative && run.command === 'record'))
    return [finding('no-forecasts', true)];
  const problems = problemsOf(run, study);
  return [
    ...partOf(run),
    ...byEarlierCode(run),
    ...problems,
    ...failuresOf(run, study, problems),
    ...(questions ? againstQuestions(run, questions) : []),
    ...(recording ? againstRecording(run, recording) : []),
    ...(scenario ? againstScenario(run, scenario) : []),
  ];
}

export function isValid(findings: readonly Finding[]): boolean {
  return !findings.some(({ invalid }) => invalid);
}

/** Whether it is invalid for want of something that `replay` would add. */
export function needsReplay(findings: readonly Finding[]): boolean {
  return findings.some(({ code }) => code === 'stale' || code === 'trial-not-stored');
}
