import type { Question } from '../domain/question.ts';
import type { RunHeader } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import { acceptedInFormat1 } from '../history/format-1-runs.ts';
import { resolvedQuestions, topUpHorizons } from '../history/top-ups.ts';
import { trialKey } from '../history/trial-key.ts';
import type { BorrowedResults } from '../traffic/gateway/borrowed-results.ts';
import { Rechecks } from '../traffic/gateway/rechecks.ts';
import type { ServedTrial } from '../traffic/gateway/serving.ts';
import type { Session } from './session.ts';
import type { TrialSpec } from './trial-spec.ts';

export interface EvidenceRequest {
  /** Evidence that the recording lacks goes live, once. */
  topUp?: boolean | undefined;
  /** Serve only the top-ups that this run was served. */
  asIn?: RunHeader | undefined;
  /** What a trial's searches find, in place of their own results. A top-up is then for those trials alone. */
  borrow?: ((question: string, trial: TrialSpec) => BorrowedResults | undefined) | undefined;
}

/** What a trial is served beyond the recorded evidence. `factors` are redacted, as a run stores them. */
export type EvidencePlan = (
  question: string,
  trial: TrialSpec,
  factors: Factors,
) => Pick<ServedTrial, 'topUp' | 'topUpsUntil' | 'borrowed' | 'asFormat1'>;

export function planEvidence(
  { recording }: Session,
  questions: readonly Question[],
  { topUp, asIn, borrow, command }: EvidenceRequest & Pick<RunHeader, 'command'>,
): EvidencePlan {
  const horizons = topUp && !borrow ? undefined : topUpHorizons(recording, asIn && [asIn]);
  const resolved = topUp ? resolvedQuestions(recording, questions) : undefined;
  const goesLive = resolved && recording.writable;
  const rechecks = goesLive ? new Rechecks(recording, questions.length - resolved.size) : undefined;
  const isOld = command === 'check' ? acceptedInFormat1(recording) : undefined;
  return (question, trial, factors) => {
    const borrowed = borrow?.(question, trial);
    // Borrowed results can lead to the pages that were topped up for their owner.
    const isPinned = horizons?.size && !borrowed;
    return {
      borrowed,
      asFormat1: isOld?.(factors, trial.member, trial.stage?.name),
      topUp: resolved?.has(question) || (borrow && !borrowed) ? undefined : rechecks,
      topUpsUntil: isPinned ? horizons.get(trialKey(factors, trial.member, trial.stage?.name)) : undefined,
    };
  };
}
