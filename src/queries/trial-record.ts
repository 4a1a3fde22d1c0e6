import { withProbability } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import type { Document } from '../domain/provider.ts';
import { describeAnswer } from '../kinds/index.ts';
import { configsOfTrials } from '../store/contents.ts';
import type { Recording } from '../store/recording.ts';
import type { TrialDiagnostics } from '../store/trials.ts';
import { findQuestion } from './question-record.ts';
import { DocumentList, type Timeline, type TimelineStep, timelineOf } from './timeline.ts';

export interface TrialStep extends Omit<TimelineStep, 'documents'> {
  documents: Document[];
}

export interface TrialRecord extends Omit<Timeline, 'requests'>, Partial<TrialDiagnostics> {
  probability: number | null;
  /** The answer in a few words. */
  inBrief: string | null;
  configs: string[];
  requests: TrialStep[];
}

export function trialRecord(recording: Recording, id: number): TrialRecord {
  const trial = recording.trials.get(id);
  if (!trial)
    throw new InputError(`--trial: ${recording.path} has no trial ${id}. --question lists a question's trials.`);
  const list = new DocumentList(recording, { texts: true });
  const timeline = timelineOf(recording, trial, list);
  return {
    ...withProbability(timeline),
    inBrief: trial.answer === null ? null : describeAnswer(trial.answer, findQuestion(recording, trial.question)),
    configs: configsOfTrials(recording, [id]).get(id) ?? [],
    requests: timeline.requests.map((step) => ({
      ...step,
      query: step.query || null,
      documents: step.documents.flatMap((place) => list.documents[place] ?? []),
    })),
  };
}
