import { sampleOf } from '../domain/exchange.ts';
import { sameJson } from '../domain/json.ts';
import { type Question, questionHash, withKind } from '../domain/question.ts';
import type { Run, RunHeader } from '../domain/run.ts';
import { dayOf } from '../domain/time.ts';
import { newOccasion, occasionOn } from '../history/occasions.ts';
import { latest } from '../history/series.ts';
import type { Recording } from '../store/recording.ts';
import type { CapturedTrial } from './captured-trial.ts';

export type CaptureHeader = Pick<RunHeader, 'config' | 'factors' | 'code' | 'study'>;

/** A day's captures are one run, which grows, so that a busy service does not leave thousands. */
function runFor(recording: Recording, header: CaptureHeader): RunHeader {
  const started = { ...header, command: 'capture', repeats: 1, shard: null } as const;
  const [generation, now] = [recording.runs.generation(), new Date().toISOString()];
  const last = latest(recording, { config: header.config });
  const goesOn = last && dayOf(last.startedAt) === dayOf(now) && sameJson(last, { ...last, ...started, generation });
  return goesOn ? last : recording.runs.start({ ...started, generation, startedAt: now });
}

/** Undefined for a question that has resolved, or was captured on the same day: this must not mix with its evidence. */
function fileQuestion({ questions }: Recording, asked: Question): Question | undefined {
  const earlier = questions.complete(questions.asGiven([asked.id])).questions;
  if (occasionOn(earlier, asked.asOf as string) || earlier[0]?.outcome !== undefined) return undefined;
  const question = newOccasion(asked, earlier);
  if (questions.has(question.id)) return undefined;
  questions.put([question]);
  return question;
}

function addTrial(recording: Recording, run: Run, question: Question, captured: CapturedTrial): void {
  const { startedAt, durationMs } = captured;
  const trial = { ...captured.trial, id: recording.trials.nextId(), question: question.id };
  recording.trials.start(trial, startedAt);
  const ids = captured.exchanges.map(
    (exchange) =>
      recording.exchanges.add({
        ...exchange,
        ...{ question: question.id, trial: trial.id },
        sample: exchange.kind === 'model' ? sampleOf(run.generation, 0, 0) : '',
        // A Buffer arrives from another thread as a plain array of bytes.
        requestBody: Buffer.from(exchange.requestBody),
        responseBody: Buffer.from(exchange.responseBody),
      }).id,
  );
  const requests = captured.requests.map((request) => ({ ...request, exchange: ids[request.exchange ?? -1] ?? null }));
  recording.trials.finish(trial, { requests, decisions: [] }, { startedAt, durationMs, stderr: null });
  run.trials.push(trial);
  run.forecasts.push({ ...captured.forecast, question: question.id });
  const evidenceDigest = recording.questionDigest(question.id);
  run.citations.set(question.id, { evidenceDigest, questionHash: questionHash(question) });
}

/** Adds the trials to the recording, and returns how many were new. */
export function storeCaptured(recording: Recording, header: CaptureHeader, batch: readonly CapturedTrial[]): number {
  let run: Run | undefined;
  for (const captured of batch) {
    const question = fileQuestion(recording, withKind(captured.question, captured.kind));
    if (!question) continue;
    run ??= {
      ...runFor(recording, header),
      status: 'complete',
      citations: new Map(),
      forecasts: [],
      trials: [],
      problems: [],
    };
    addTrial(recording, run, question, captured);
  }
  if (run) recording.runs.finish(run);
  return run?.trials.length ?? 0;
}
