import type { Document } from '../../domain/provider.ts';
import type { Forecast } from '../../domain/run.ts';
import { isAfterAsOf } from '../../evidence/leakage.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { type Recording, withRecording } from '../../store/recording.ts';
import type { Report } from '../report.ts';
import { Shelf, type Timeline, timelineOf } from './timeline.ts';

/** What some runs did with one question. */
export interface QuestionEvidence {
  asOf: string | null;
  documents: (Document & { afterAsOf: boolean })[];
  /** Each once, although several runs may share it. */
  trials: Timeline[];
  sides: { config: string; forecasts: Forecast[]; trials: number[] }[];
}

export type EvidenceReader = (question: string, options: { texts: boolean }) => QuestionEvidence;

/** Reads one question at a time, so that a caller who has had enough pays for no more. */
export function evidenceReader(recording: Recording, runIds: number[]): EvidenceReader {
  const asOfs = new Map(recording.questions.list().map(({ id, asOf }) => [id, asOf]));
  const runs = runIds.map((id) => {
    const { config, forecasts, trials } = recording.runs.load(id);
    const byQuestion = <Item extends { question: string }>(items: Item[]): Map<string, Item[]> =>
      groupBy(items, (item) => item.question);
    return { config, forecasts: byQuestion(forecasts), trials: byQuestion(trials) };
  });

  return (question, options) => {
    const shelf = new Shelf(recording, options);
    const distinct = new Map(runs.flatMap((run) => run.trials.get(question) ?? []).map((trial) => [trial.id, trial]));
    const trials = [...distinct.values()].map((trial) => timelineOf(recording, trial, shelf));
    const asOf = asOfs.get(question);
    return {
      asOf: asOf ?? null,
      documents: shelf.documents.map((document) => ({ ...document, afterAsOf: isAfterAsOf(document.published, asOf) })),
      trials,
      sides: runs.map((run) => ({
        config: run.config,
        forecasts: run.forecasts.get(question) ?? [],
        trials: (run.trials.get(question) ?? []).map(({ id }) => id),
      })),
    };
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
