import { sameJson } from '../domain/json.ts';
import type { Run } from '../domain/run.ts';
import type { Trial } from '../domain/trial.ts';
import { ownMembers } from '../kinds/members.ts';
import { changedFactors } from './changed-factors.ts';
import { placeOf } from './trial-key.ts';

/** What a trial asked for and what it answered. */
export function behaviourOf(trial: Trial): string {
  const { requestsHash, status, answer, confidence, rationale, reason } = trial;
  return JSON.stringify([requestsHash, status, answer, confidence, rationale, reason, ...(ownMembers(trial) ?? [])]);
}

/** The questions on which some trial of either run asked or answered otherwise than its twin, or has none. */
export function behavedDifferently(from: Run, to: Run): Set<string> {
  const unmatched = (run: Run, other: Run): string[] => {
    const twins = new Map(other.trials.map((trial) => [placeOf(trial), behaviourOf(trial)]));
    return run.trials
      .filter((trial) => twins.get(placeOf(trial)) !== behaviourOf(trial))
      .map((trial) => trial.question);
  };
  return new Set([...unmatched(from, to), ...unmatched(to, from)]);
}

/** Whether two runs had the same settings, saw the same questions and evidence, and did the same with them. */
export function isSameRun(from: Run, to: Run): boolean {
  const facts = ({ study, generation, citations, forecasts }: Run): unknown => [
    [study.leakage, generation],
    Object.fromEntries(citations),
    forecasts,
  ];
  return (
    changedFactors(from.factors, to.factors).length === 0 &&
    sameJson(facts(from), facts(to)) &&
    behavedDifferently(from, to).size === 0
  );
}

/** Whether two trials gave the same answer, whatever they asked for on the way. */
export function isSameResult(one: Trial, other: Trial): boolean {
  return behaviourOf(one) === behaviourOf({ ...other, requestsHash: one.requestsHash });
}
