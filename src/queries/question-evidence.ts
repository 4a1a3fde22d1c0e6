import type { Report } from '../analysis/report.ts';
import type { Document } from '../domain/provider.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast } from '../domain/run.ts';
import { isAfterAsOf } from '../evidence/leakage.ts';
import { trialsByQuestion } from '../store/contents.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { DocumentList, type Timeline, timelineOf } from './timeline.ts';

/** What some runs did with one question. */
export interface QuestionEvidence {
  question: Question;
  asOf: string | null;
  documents: (Document & { afterAsOf: boolean })[];
  /** Each once, although several runs may share it. */
  trials: Timeline[];
  /** In the order of the report's configurations. */
  sides: { forecasts: Forecast[]; trials: number[] }[];
}

export type EvidenceReader = (question: string, options: { texts: boolean }) => QuestionEvidence;

/** Reads one question at a time, so that a caller who has had enough pays for no more. */
function evidenceReader(recording: Recording, runIds: number[]): EvidenceReader {
  const questions = new Map(recording.questions.list().map((question) => [question.id, question]));
  const runs = runIds.map((id) => ({ id, trials: trialsByQuestion(recording, id) }));

  return (question, options) => {
    const list = new DocumentList(recording, options);
    const sides = runs.map(({ id, trials }) => ({
      forecasts: recording.forecasts.ofQuestion(id, question),
      trials: trials.get(question) ?? [],
    }));
    const trials = [...new Set(sides.flatMap((side) => side.trials))]
      .flatMap((id) => recording.trials.get(id) ?? [])
      .map((trial) => timelineOf(recording, trial, list));
    const asked = questions.get(question) ?? { id: question, text: '' };
    const { asOf } = asked;
    const documents = list.documents.map((document) => ({
      ...document,
      afterAsOf: isAfterAsOf(document.published, asOf),
    }));
    return { question: asked, asOf: asOf ?? null, documents, trials, sides };
  };
}

/** Gives `work` the evidence behind a report, or null where its runs are not stored in a recording. */
export async function withEvidence<Result>(
  report: Report,
  work: (read: EvidenceReader | null) => Result,
): Promise<Result> {
  const runIds = report.configs.flatMap(({ run }) => run || []);
  if (!report.recording || runIds.length < report.configs.length) return work(null);
  return withRecording(report.recording.path, 'read', (recording) => work(evidenceReader(recording, runIds)));
}
