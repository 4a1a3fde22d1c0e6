import type { GuardDecision } from '../domain/guard.ts';
import { sha256 } from '../domain/hash.ts';
import { configsOfTrials, flaggedTrials } from '../store/contents.ts';
import type { Recording } from '../store/recording.ts';

/** A decision to flag or block, once however many trials met it. */
export interface Flagged extends GuardDecision {
  question: string;
  configs: string[];
  trials: number[];
}

export function flaggedDecisions(recording: Recording, only?: string): Flagged[] {
  const trials = flaggedTrials(recording);
  const configsOf = configsOfTrials(recording, trials);
  const distinct = new Map<string, Flagged>();
  for (const trial of trials) {
    const question = recording.trials.get(trial)?.question;
    if (question === undefined || (only !== undefined && question !== only)) continue;
    for (const decision of recording.trials.decisions(trial).filter(({ outcome }) => outcome !== 'allow')) {
      const key = sha256(JSON.stringify([question, decision]));
      const entry = distinct.get(key) ?? { ...decision, question, configs: [], trials: [] };
      entry.configs = [...new Set([...entry.configs, ...(configsOf.get(trial) ?? [])])];
      if (entry.trials.at(-1) !== trial) entry.trials.push(trial);
      distinct.set(key, entry);
    }
  }
  return [...distinct.values()];
}
