import { BudgetError, messageOf } from '../domain/errors.ts';
import type { Admission, GuardDecision } from '../domain/guard.ts';
import { type Call, subjectOf } from './call.ts';
import { GUARD_FAILED } from './findings.ts';
import { block, type Policy, type Settle, type Verdict } from './policy.ts';

export interface ActivePolicy extends Policy {
  name: string;
  enforced: boolean;
}

export type Log = (decision: GuardDecision) => void;

const NOTHING_USED = { input: 0, cachedInput: 0, output: 0 };

async function verdictOf(policy: Policy, call: Call): Promise<Verdict | undefined> {
  try {
    return (await policy.check?.(call)) ?? policy.quota?.check(call);
  } catch (error) {
    if (error instanceof BudgetError) throw error;
    return block(`${GUARD_FAILED}, which denies: ${messageOf(error)}`);
  }
}

/** Asks each policy in order. The first enforced block refuses the call, which then counts against nothing. */
export async function admit(policies: ActivePolicy[], call: Call, live: boolean, log: Log): Promise<Admission> {
  const subject = subjectOf(call);
  const spoke = new Set<ActivePolicy>();
  const refusalBy = (policy: ActivePolicy, verdict: Verdict | undefined): string | undefined => {
    if (!verdict) return undefined;
    spoke.add(policy);
    log({ policy: policy.name, enforced: policy.enforced, subject, ...verdict });
    const refused = verdict.outcome === 'block' && policy.enforced;
    return refused ? `refused by the ${policy.name} policy: ${verdict.reason}` : undefined;
  };

  for (const policy of policies) {
    const refusal = refusalBy(policy, await verdictOf(policy, call));
    if (refusal) return { refusal };
  }
  // Another call may have taken the last place while this one waited on a policy.
  for (const policy of policies.filter((each) => !spoke.has(each))) {
    const refusal = refusalBy(policy, policy.quota?.check(call));
    if (refusal) return { refusal };
  }
  for (const policy of policies) policy.quota?.take(call);

  const settlers: Settle[] = [];
  const settle: Settle = (usage) => {
    for (const each of settlers) each(usage);
  };
  for (const policy of live ? policies : []) {
    try {
      const spending = await policy.spend?.(call);
      if (spending?.settle) settlers.push(spending.settle);
      refusalBy(policy, spending?.verdict);
    } catch (error) {
      settle(NOTHING_USED);
      refusalBy(policy, block(messageOf(error)));
      throw error;
    }
  }
  if (policies.length > 0 && spoke.size === 0) {
    const reason = `passed ${policies.map(({ name }) => name).join(', ')}.`;
    log({ policy: 'warden', outcome: 'allow', enforced: policies.some((each) => each.enforced), subject, reason });
  }
  return settlers.length > 0 ? { settle } : {};
}
