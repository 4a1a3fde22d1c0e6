import { type WithProbability, withProbability } from '../domain/answer.ts';
import { InputError } from '../domain/errors.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast, RunHeader } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import type { Trial } from '../domain/trial.ts';
import { latestOfEach } from '../history/series.ts';
import { trialsByQuestion } from '../store/contents.ts';
import type { OutcomeEntry } from '../store/questions.ts';
import type { Recording } from '../store/recording.ts';

export interface QuestionRecord {
  question: Question;
  /** Oldest first. */
  outcomes: OutcomeEntry[];
  /** From each configuration's newest run; answers are before any calibration. */
  forecasts: (Omit<Forecast, 'stages'> &
    WithProbability<{
      config: string;
      stages: WithProbability<Forecast['stages'][number]>[];
      trials: WithProbability<Trial>[];
    }>)[];
  /** Evidence other than searches: page fetches and plain HTTP. */
  requests: { method: string; url: string; status: number; error: string | null }[];
}

export function findQuestion(recording: Recording, id: string): Question {
  const questions = recording.questions.list();
  const question = questions.find((candidate) => candidate.id === id);
  if (question) return question;
  const ids = questions.map((known) => known.id);
  throw new InputError(`--question: ${recording.path} has no question "${id}". ${suggest(id, ids)}`);
}

function forecastsWithTrials(
  recording: Recording,
  { id, config }: RunHeader,
  question: string,
): QuestionRecord['forecasts'] {
  const { run = id, trials: ids = [] } = trialsByQuestion(recording, id).get(question) ?? {};
  const trials = ids
    .flatMap((trial) => recording.trials.get(trial) ?? [])
    .sort((a, b) => Number(a.stage !== null) - Number(b.stage !== null) || a.member - b.member || a.id - b.id);
  return recording.forecasts.ofQuestion(run, question).map((forecast) => {
    const own = trials.filter(({ repeat }) => repeat === forecast.repeat);
    return {
      config,
      ...withProbability(forecast),
      stages: forecast.stages.map(withProbability),
      trials: own.map(withProbability),
    };
  });
}

export function questionRecord(recording: Recording, id: string): QuestionRecord {
  return {
    question: findQuestion(recording, id),
    outcomes: recording.questions.outcomeHistory().filter(({ question }) => question === id),
    forecasts: [...latestOfEach(recording).values()].flatMap((run) => forecastsWithTrials(recording, run, id)),
    requests: recording.exchanges
      .evidenceOf(id)
      .filter(({ kind }) => kind === 'fetch' || kind === 'http')
      .map(({ method, url, status, failure }) => ({ method, url, status, error: failure?.message ?? null })),
  };
}
