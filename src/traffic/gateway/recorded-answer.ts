import { type Exchange, TOP_UP } from '../../domain/exchange.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { ServedTrial, Serving, TrialRequest } from './serving.ts';

/** Past this, a trial is waiting for an answer that will never come, and a miss tells it so. */
const MOST_EXTRA_POLLS = 1000;

/** `record` tries every failure again. `replay` retries a model call only where its trial did not recover from the failure. */
export function isRetried({ recording }: QuestionTraffic, failed: Exchange, live: Serving['live']): boolean {
  if (live !== 'models' || failed.kind !== 'model') return live === 'all';
  const trial = failed.trial === null ? undefined : recording.trials.get(failed.trial);
  return (
    !trial ||
    trial.status === 'failed' ||
    trial.problems.some(({ kind }) => kind === 'starved' || kind === 'guard-failed')
  );
}

/** Where a parameter is ignored only since recording, each trial had its own answers, and gets those again. */
function preferOwn({ recording }: QuestionTraffic, answers: Exchange[], trial: ServedTrial): Exchange[] {
  if (answers.every(({ key }) => key === answers[0]?.key)) return answers;
  const own = answers.filter((exchange) => {
    const owner = exchange.trial === null ? undefined : recording.trials.get(exchange.trial);
    return owner?.repeat === trial.repeat && owner.member === trial.member;
  });
  return own.length > 0 ? own : answers;
}

/** The exchange that the recording holds for this request of this trial: the failure that it met, or its answer. */
export function recordedAnswer(
  question: QuestionTraffic,
  trial: ServedTrial,
  { seen, slot, attempt, occurrence }: TrialRequest,
  live: Serving['live'],
): Exchange | undefined {
  const until = slot.sample === TOP_UP ? trial.topUpsUntil : undefined;
  const all = question.exchanges(slot);
  const recorded = until === undefined ? all : all.filter(({ capturedAt }) => capturedAt <= until);
  for (const exchange of recorded) {
    if (!exchange.failure || exchange.retried || exchange.trial === trial.id) continue;
    if (exchange.failure.trial !== trial.identity()) continue;
    if (isRetried(question, exchange, live)) {
      question.recording.exchanges.markRetried(exchange.id);
      exchange.retried = true;
    } else if (exchange.failure.attempt === attempt) return exchange;
  }
  const answers = preferOwn(
    question,
    recorded.filter(({ failure }) => failure === null),
    trial,
  );
  if (answers.length === 0 && seen.kind === 'http') {
    return question.recording.exchanges.tokensWithKey(slot.key).find(({ failure }) => failure === null);
  }
  // A trial that polls for longer than the recorded one did keeps getting the last answer.
  const isPoll = seen.kind !== 'model' || seen.request.method === 'GET';
  const repeatsLast =
    answers[0]?.kind === 'token' || (isPoll && live !== 'all' && occurrence < answers.length + MOST_EXTRA_POLLS);
  return answers[occurrence] ?? (repeatsLast ? answers.at(-1) : undefined);
}
