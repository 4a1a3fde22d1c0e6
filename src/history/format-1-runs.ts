import type { Factors } from '../domain/study.ts';
import type { Recording } from '../store/recording.ts';
import { latest } from './series.ts';
import { trialKey } from './trial-key.ts';

/**
 * Whether a trial is one of a run that was accepted in format 1, and so is to be checked under that format's rules. A
 * configuration that was replayed with other code since has new model calls, which were made under today's.
 */
export function acceptedInFormat1(recording: Recording): (factors: Factors, member: number, stage?: string) => boolean {
  const old = [...recording.runs.accepted().values()].filter(({ study, config, code }) => {
    const last = latest(recording, { config });
    return study.format === undefined && (last?.study.format === undefined || last.code === code);
  });
  return (factors, member, stage) =>
    old.some((run) => trialKey(run.factors, member, stage) === trialKey(factors, member, stage));
}
