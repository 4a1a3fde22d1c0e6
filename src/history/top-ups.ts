import { KIND, type Question } from '../domain/question.ts';
import { isSample, type Run, type RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import { endOf } from '../evidence/leakage.ts';
import type { Recording } from '../store/recording.ts';
import { hasTopUps, lastTopUpsServed } from '../store/top-ups.ts';
import { historyOf } from './series.ts';
import { memberKeys, trialKey } from './trial-key.ts';

/**
 * The questions whose answer the web may hold by now: their `resolvesAt` has passed, or they were open when they were
 * first recorded and have an outcome since. One that came with its outcome and no date is taken to be timeless.
 */
export function resolvedQuestions(recording: Recording, questions: readonly Question[]): Set<string> {
  if (questions.length === 0) return new Set();
  const firstOutcomes = recording.questions.arrivals(questions.map(({ id }) => id));
  const isResolved = (question: Question): boolean => {
    const { id, outcome, resolvesAt } = question;
    if (resolvesAt !== undefined && endOf(resolvesAt) < Date.now()) return true;
    if (outcome === undefined) return false;
    const first = recording.exchanges.firstOfQuestion(id);
    const known = firstOutcomes.get(id);
    if (first === undefined) return false;
    // An import does not say when an outcome arrived, and only a forecast waits for one.
    if (first.trial === null) return resolvesAt === undefined && question[KIND] !== 'text';
    return known === undefined || known > first.capturedAt;
  };
  return new Set(questions.filter(isResolved).map(({ id }) => id));
}

const keysOf = (factors: Factors): string[] => [
  ...memberKeys(factors),
  ...factors.stages.map(({ name }) => trialKey(factors, 0, name)),
];

/**
 * By trial key, the time of the last top-up that `runs` were served. A trial that has run before is served no later
 * one, so topping up one configuration cannot change what another replays.
 */
export function topUpHorizons(recording: Recording, runs?: readonly RunHeader[]): Map<string, string> {
  const horizons = new Map<string, string>();
  if (!hasTopUps(recording)) return horizons;
  const served = lastTopUpsServed(recording);
  for (const run of runs ?? historyOf(recording)) {
    const last = served.get(run.id) ?? '';
    // A sample saw nothing of the other questions' top-ups, so it cannot be the first to set a time.
    const keys = keysOf(run.factors).filter((key) => !isSample(run) || horizons.has(key));
    for (const key of keys) if (last >= (horizons.get(key) ?? '')) horizons.set(key, last);
  }
  return horizons;
}

/** The questions on which another run of its trials, partial or merged in, was served top-ups that `run` was not. */
export function toppedUpSince(recording: Recording, run: Run): string[] {
  if (isSample(run) || !hasTopUps(recording)) return [];
  const [served, keys] = [lastTopUpsServed(recording), keysOf(run.factors)];
  const later = historyOf(recording).filter(
    (other) =>
      (served.get(other.id) ?? '') > (served.get(run.id) ?? '') &&
      keysOf(other.factors).some((key) => keys.includes(key)),
  );
  const pooled = new Set(run.trials.filter(({ tally }) => tally.evidence.pool > 0).map(({ question }) => question));
  return [...pooled].filter((question) => later.some(({ id }) => recording.runs.cites(id, question))).sort();
}
