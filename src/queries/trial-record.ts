import { withProbability } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import type { Document, Usage } from '../domain/provider.ts';
import type { LoggedRequest } from '../domain/run.ts';
import { describeAnswer } from '../kinds/index.ts';
import { MODEL_APIS } from '../providers/index.ts';
import { configsOfTrials } from '../store/contents.ts';
import type { Recording } from '../store/recording.ts';
import type { TrialDiagnostics } from '../store/trials.ts';
import { findQuestion } from './question-record.ts';
import { DocumentList, type Timeline, timelineOf } from './timeline.ts';

export interface TrialStep extends Omit<LoggedRequest, 'documents'> {
  status: number | null;
  error: string | null;
  documents: Document[];
  /** For a model call. */
  answer: { model: string | null; text: string; usage: Usage | null } | null;
}

export interface TrialRecord extends Omit<Timeline, 'requests'>, Partial<TrialDiagnostics> {
  probability: number | null;
  /** The answer in a few words. */
  inBrief: string | null;
  configs: string[];
  requests: TrialStep[];
}

function outcomeOf({ exchanges }: Recording, id: number | null): Pick<TrialStep, 'status' | 'error' | 'answer'> {
  if (id === null) return { status: null, error: null, answer: null };
  const exchange = exchanges.get(id);
  const { status, failure, model, provider } = exchange;
  const api = model && !failure ? MODEL_APIS.find(({ name }) => name === provider) : undefined;
  const text = api?.readResponse(exchanges.response(exchange)).text ?? '';
  const answer = model && { model: model.answeredAs ?? model.requested, text, usage: model.usage };
  return { status, error: failure?.message ?? null, answer };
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
      ...outcomeOf(recording, step.exchange),
      documents: step.documents.flatMap((place) => list.documents[place] ?? []),
    })),
  };
}
