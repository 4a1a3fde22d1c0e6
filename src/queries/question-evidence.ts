import type { Report } from '../analysis/report.ts';
import type { Document } from '../domain/provider.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast, Run } from '../domain/run.ts';
import type { LoggedRequest, Trial } from '../domain/trial.ts';
import { isAfterAsOf } from '../evidence/leakage.ts';
import { groupBy } from '../scoring/group-by.ts';
import { trialsByQuestion } from '../store/contents.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { DocumentList, type Timeline, timelineOf } from './timeline.ts';

/** What some runs did with one question. */
export interface QuestionEvidence {
  question: Question;
  documents: (Document & { afterAsOf: boolean })[];
  /** Each once, although several runs may share it. */
  trials: Timeline[];
  /** In the order of the report's configurations. */
  sides: { forecasts: Forecast[]; trials: number[] }[];
}

export interface EvidenceOptions {
  /** Without them, no body is read: neither documents' texts nor conversations. */
  texts: boolean;
  /** The places of the configurations to read; by default all. The others' sides are empty. */
  sides?: number[];
}

export type EvidenceReader = (question: string, options: EvidenceOptions) => QuestionEvidence;

type RunReader = (recording: Recording, question: string) => { forecasts: Forecast[]; trials: Trial[] };

/** By a report's `configs`, which copies of the report share. */
const unstored = new WeakMap<Report['configs'], { runs: Run[]; requests: Map<number, LoggedRequest[]> }>();

/** Keeps what the recording will not, such as the runs of `check`, for as long as their report is in use. */
export function keepUnstoredRuns(configs: Report['configs'], recording: Recording, all: Run[]): void {
  const runs = all.filter(({ id }) => id === 0);
  const ids = runs.flatMap(({ trials }) => trials.map(({ id }) => id)).filter((id) => id < 0);
  unstored.set(configs, { runs, requests: new Map(ids.map((id) => [id, recording.trials.requests(id)])) });
}

function storedRun(opened: Recording, run: number): RunReader {
  const byQuestion = trialsByQuestion(opened, run);
  return (recording, question) => ({
    forecasts: recording.forecasts.ofQuestion(byQuestion.get(question)?.run ?? run, question),
    trials: (byQuestion.get(question)?.trials ?? []).flatMap((id) => recording.trials.get(id) ?? []),
  });
}

function keptRun(run: Run): RunReader {
  const forecasts = groupBy(run.forecasts, ({ question }) => question);
  const trials = groupBy(run.trials, ({ question }) => question);
  return (_, question) => ({ forecasts: forecasts.get(question) ?? [], trials: trials.get(question) ?? [] });
}

/**
 * Finds where each question's trials are, so that reading one later takes no longer in a large recording than in a
 * small one. Null where the report's runs are not at hand.
 */
export function indexEvidence(opened: Recording, report: Report): ((recording: Recording) => EvidenceReader) | null {
  const kept = unstored.get(report.configs);
  const runs = report.configs.flatMap(({ name, run: id }) => {
    const run = kept?.runs.find(({ config }) => config === name);
    if (run) return keptRun(run);
    return id ? storedRun(opened, id) : [];
  });
  if (runs.length < report.configs.length) return null;
  const questions = new Map(opened.questions.list().map((question) => [question.id, question]));

  return (recording) => (id, options) => {
    const list = new DocumentList(recording, options);
    const sides = runs.map((read, place) =>
      (options.sides?.includes(place) ?? true) ? read(recording, id) : { forecasts: [], trials: [] },
    );
    const distinct = new Map(sides.flatMap(({ trials }) => trials).map((trial) => [trial.id, trial]));
    const trials = [...distinct.values()].map((trial) =>
      timelineOf(recording, trial, list, kept?.requests.get(trial.id)),
    );
    const question = questions.get(id) ?? { id, text: '' };
    return {
      question,
      documents: list.documents.map((document) => ({
        ...document,
        afterAsOf: isAfterAsOf(document.published, question.asOf),
      })),
      trials,
      sides: sides.map((side) => ({ ...side, trials: side.trials.map((trial) => trial.id) })),
    };
  };
}

/** Gives `work` the evidence behind a report, or null where no recording stands behind its runs. */
export async function withEvidence<Result>(
  report: Report,
  work: (read: EvidenceReader | null) => Result,
): Promise<Result> {
  const isAtHand = unstored.has(report.configs) || report.configs.every(({ run }) => run);
  if (!report.recording || !isAtHand) return work(null);
  return withRecording(report.recording.path, 'read', (recording) =>
    work(indexEvidence(recording, report)?.(recording) ?? null),
  );
}
