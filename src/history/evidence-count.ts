import type { Trial } from '../domain/trial.ts';

/** How many requests for evidence a trial made, however they were answered. */
export function evidenceCount({ tally }: Trial): number {
  return Object.values(tally.evidence).reduce((sum, count) => sum + count);
}
