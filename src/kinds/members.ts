import type { TrialResult } from '../domain/trial.ts';

/** Where a trial's details hold the results of an ensemble that its pipeline ran for itself. */
export const OWN_MEMBERS = 'samefacts.members';

export function ownMembers({ details }: Pick<TrialResult, 'details'>): TrialResult[] | undefined {
  return details?.[OWN_MEMBERS] as TrialResult[] | undefined;
}

/**
 * One forecast's members, and how many places there are for them. A trial that returned its own ensemble stands for
 * each member of it, numbered on from those of the trial before.
 */
export function ensembleOf<Member extends TrialResult & { member: number }>(
  trials: readonly Member[],
  trialCount: number = trials.length,
): { members: Member[]; size: number } {
  const each = trials.reduce((most, trial) => Math.max(most, ownMembers(trial)?.length ?? 1), 1);
  if (!trials.some(ownMembers)) return { members: [...trials], size: trialCount };
  const members = trials.flatMap((trial) =>
    (ownMembers(trial) ?? [trial]).map((own, at) => ({ ...trial, ...own, member: trial.member * each + at })),
  );
  return { members, size: trialCount * each };
}

/** A lone trial may return any number of members, so a rule that counts them is checked only when it has. */
export const knownSize = (trials: number): number | undefined => (trials > 1 ? trials : undefined);
