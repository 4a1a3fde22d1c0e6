import { LIMITS } from '../domain/limits.ts';
import type { Question } from '../domain/question.ts';
import type { Run } from '../domain/run.ts';
import { HOUR } from '../domain/time.ts';
import type { Recording } from '../store/recording.ts';
import { resolvedQuestions } from './top-ups.ts';

/** What a top-up is known to need. It can need more: new results lead to new requests, and a stale trial stops early. */
export interface TopUpPlan {
  searches: number;
  pages: number;
  /** The most recorded searches that it would ask again, to see how far the web has moved. */
  rechecks: number;
  /** The questions that it would leave as they are, because they have resolved. */
  resolved: string[];
}

/** `runs` were made offline. */
export function planTopUp(recording: Recording, runs: readonly Run[], questions: readonly Question[]): TopUpPlan {
  const resolved = resolvedQuestions(recording, questions);
  const trials = runs.flatMap((run) => run.trials).filter(({ question }) => !resolved.has(question));
  const lacking = trials.flatMap(({ id, question }) =>
    recording.trials
      .requests(id)
      .filter(({ served }) => served === 'pool' || served === 'missed')
      .map(({ kind, method, url, query }) => ({
        question,
        kind,
        name: JSON.stringify([question, method, url, query]),
      })),
  );
  const count = (requests: typeof lacking): number => new Set(requests.map(({ name }) => name)).size;
  const mayGoLive = lacking.length > 0 || trials.some(({ tally }) => tally.modelCalls.stale > 0);
  const since = new Date(Date.now() - LIMITS.sameTimeHours * HOUR).toISOString();
  const isOld = ({ question }: { question: string }): boolean =>
    recording.exchanges.someOfQuestion(question, '', 1).some(({ capturedAt }) => capturedAt < since);
  return {
    searches: count(lacking.filter(({ kind }) => kind === 'search')),
    pages: count(lacking.filter(({ kind }) => kind !== 'search')),
    rechecks: mayGoLive && trials.some(isOld) ? LIMITS.rechecks : 0,
    resolved: [...resolved],
  };
}
