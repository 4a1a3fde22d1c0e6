import { canonicalJson } from '../domain/json.ts';
import { type Question, questionHash } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { DEFAULT_STUDY, type Factors } from '../domain/study.ts';
import type { Problem } from '../domain/trial.ts';
import type { Recording } from '../store/recording.ts';
import { type ReadTrace, readTraceFile, storeQuestions, storeTrials, type TraceFile } from './trace-trials.ts';

export interface ImportedRun {
  config: string;
  questions: number;
}

/** The traces of one configuration, one to a question. */
type Draft = Pick<Run, 'config' | 'factors' | 'forecasts' | 'trials'> & { grown: boolean };

const RAN_ELSEWHERE: Problem = {
  kind: 'unobserved',
  message: 'Its trials were imported from traces, so each did its own live searches, and its model calls are not here.',
};

function nameOf({ trace: { notebook, params } }: ReadTrace): string {
  return [notebook ?? 'trace', params?.variant ?? []]
    .flat()
    .join('-')
    .replace(/[^\p{L}\p{N}_.-]+/gu, '-');
}

/** A trace that failed never reached its stages, and must still count against the configuration that it belongs to. */
function fits(draft: Draft, read: ReadTrace): boolean {
  const compared = (factors: Factors): string =>
    canonicalJson(read.forecast.status === 'ok' ? factors : [factors.model, factors.members]);
  return (
    [draft.config, draft.config.replace(/-\d+$/, '')].includes(nameOf(read)) &&
    compared(draft.factors) === compared(read.factors) &&
    !draft.forecasts.some(({ question }) => question === read.question)
  );
}

function newDraft(read: ReadTrace, taken: string[]): Draft {
  let config = nameOf(read);
  for (let n = 2; taken.includes(config); n++) config = `${nameOf(read)}-${n}`;
  return { config, factors: read.factors, forecasts: [], trials: [], grown: false };
}

function storeRun(recording: Recording, draft: Draft, questions: Question[]): Run {
  const { config, factors, forecasts, trials } = draft;
  const now = new Date().toISOString();
  const header = recording.runs.start({
    ...{ config, factors, code: 'import', command: 'import', study: { ...DEFAULT_STUDY, configs: [config] } },
    ...{ repeats: 1, generation: recording.runs.generation(), shard: null, startedAt: now },
  });
  const forecasted = new Set(forecasts.map(({ question }) => question));
  const citations = new Map(
    questions
      .filter(({ id }) => forecasted.has(id))
      .map((question) => [
        question.id,
        { evidenceDigest: recording.questionDigest(question.id), questionHash: questionHash(question) },
      ]),
  );
  const run: Run = {
    ...header,
    status: 'complete',
    finishedAt: now,
    citations,
    forecasts,
    trials,
    problems: [RAN_ELSEWHERE],
  };
  recording.runs.finish(run);
  return run;
}

/**
 * Stores traces as runs, one for each notebook and set of factors. A trace joins those imported before, so the order
 * and number of `import` commands do not matter, and one that is there already is passed over.
 */
export function storeTraceRuns(recording: Recording, files: TraceFile[]): { runs: Run[]; warnings: string[] } {
  if (files.length === 0) return { runs: [], warnings: [] };
  const traces = files.map(readTraceFile);
  const warnings = [...traces.flatMap((read) => read.warnings), ...storeQuestions(recording, traces)];
  const earlier = recording.runs.finished();
  const imported = new Map(earlier.filter(({ command }) => command === 'import').map(({ config, id }) => [config, id]));
  const drafts = [...imported.values()].map((id): Draft => ({ ...recording.runs.load(id), grown: false }));

  const whole = (read: ReadTrace): number => Number(read.forecast.status === 'ok');
  for (const read of traces.toSorted((a, b) => whole(b) - whole(a))) {
    const { question, hash } = read;
    const isThere = ({ trials }: Draft): boolean =>
      trials.some((trial) => trial.requestsHash === hash && trial.question === question);
    if (drafts.some(isThere)) continue;
    const taken = [...earlier, ...drafts].map(({ config }) => config);
    const draft = drafts.find((each) => fits(each, read)) ?? newDraft(read, taken);
    if (!drafts.includes(draft)) drafts.push(draft);
    draft.forecasts.push({ ...read.forecast, question, repeat: 0 });
    draft.trials.push(...storeTrials(recording, read));
    draft.grown = true;
  }
  const questions = recording.questions.list();
  return { runs: drafts.filter(({ grown }) => grown).map((draft) => storeRun(recording, draft, questions)), warnings };
}
