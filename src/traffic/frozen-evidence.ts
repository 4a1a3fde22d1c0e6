import { InputError } from '../domain/errors.ts';
import { sampleOf } from '../domain/exchange.ts';
import type { EvidenceMode, Problem } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import type { Inspector } from '../evidence/inspector.ts';
import type { Recording } from '../store/recording.ts';
import { LiveClient } from './live/live-client.ts';
import { IgnoredHosts } from './serving/ignored-hosts.ts';
import { QuestionTraffic } from './serving/question-traffic.ts';
import { TrialTraffic } from './trial-traffic.ts';

export interface FrozenOptions {
  mode?: EvidenceMode;
  /** Whose recorded model calls answer; 0 by default. */
  repeat?: number;
  member?: number;
  /** Gets a damaged recording's error, which the client sees only as a 424. */
  onError?(error: unknown): void;
  /** Gets what is refused after `settle`. */
  onProblem?(problem: Problem): void;
}

/**
 * One question's recorded traffic, for callers that are not a scenario's trials. Each call of the result starts a
 * stand-in trial with its own count of repeated requests: use its `respond`, and find misses in `ledger.close()`.
 */
export function frozenEvidence(
  recording: Recording,
  inspector: Inspector,
  questionId: string,
): (options?: FrozenOptions) => TrialTraffic {
  if (!recording.questions.has(questionId)) {
    const known = recording.questions.list().map(({ id }) => id);
    throw new InputError(`${recording.path} has no question "${questionId}". ${suggest(questionId, known)}`);
  }
  const question = new QuestionTraffic(questionId, recording, inspector);
  const generation = recording.runs.generation();
  return ({ mode = 'pool', repeat = 0, member = 0, onError = () => {}, onProblem = () => {} } = {}) =>
    new TrialTraffic(
      {
        live: 'nothing',
        client: new LiveClient(),
        ignored: new IgnoredHosts(),
        dropsLateDocuments: false,
        report: onProblem,
        stop: onError,
      },
      question,
      { id: 0, identity: '', sample: sampleOf(generation, repeat, member), repeat, member, asOf: undefined, mode },
    );
}
