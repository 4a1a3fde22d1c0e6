import * as z from 'zod';
import { functionOf, knownKeys } from '../../domain/validate.ts';
import { type Call, caller } from '../call.ts';
import { block, modeSchema, type PolicyMaker, type Verdict } from '../policy.ts';

/** `true` allows and `false` blocks. Anything else that is not a verdict blocks, and so does throwing. */
export type PolicyFunction = (call: Call) => boolean | Verdict | Promise<boolean | Verdict>;

export const ownPolicySchema = knownKeys({
  policy: functionOf<PolicyFunction>(),
  name: z.string().min(1).optional(),
  mode: modeSchema.optional(),
});

const verdictSchema = z.object({
  outcome: z.enum(['allow', 'flag', 'block']),
  reason: z.string().default('no reason given.'),
});

export const ownPolicy: PolicyMaker<z.output<typeof ownPolicySchema>> =
  ({ policy }) =>
  () => ({
    async check(call) {
      // A policy that makes a request would otherwise be asked about that request, for ever.
      if (caller.getStore()?.guard) return undefined;
      const answer: unknown = await caller.run({ guard: true }, policy, call);
      if (typeof answer === 'boolean') return answer ? undefined : block('the policy returned false.');
      const { data } = verdictSchema.safeParse(answer);
      if (!data) throw new Error('it gave no verdict. Return true, false or { outcome, reason }.');
      return data;
    },
  });
