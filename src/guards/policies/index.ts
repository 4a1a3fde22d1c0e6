import type * as z from 'zod';
import type { Policy, PolicyContext } from '../policy.ts';
import { tagged } from '../tagged.ts';
import { allowlist, allowlistSchema } from './allowlist.ts';
import { argumentSchemas, argumentsSchema } from './arguments.ts';
import { budget, budgetSchema } from './budget.ts';
import { domains, domainsSchema } from './domains.ts';
import { limit, limitSchema } from './limit.ts';
import { ownPolicy, ownPolicySchema, type PolicyFunction } from './own-policy.ts';

const POLICY_SCHEMAS = {
  allowlist: allowlistSchema,
  domains: domainsSchema,
  arguments: argumentsSchema,
  limit: limitSchema,
  budget: budgetSchema,
};

export const policySchema = tagged<typeof POLICY_SCHEMAS, typeof ownPolicySchema, 'arguments' | PolicyFunction>(
  'policy',
  POLICY_SCHEMAS,
  ownPolicySchema,
);

export type PolicySpec = z.output<typeof policySchema>;

export function makePolicy(spec: PolicySpec, context: PolicyContext): () => Policy {
  switch (spec.policy) {
    case 'allowlist':
      return allowlist(spec, context);
    case 'domains':
      return domains(spec, context);
    case 'arguments':
      return argumentSchemas(spec, context);
    case 'limit':
      return limit(spec, context);
    case 'budget':
      return budget(spec, context);
    default:
      return ownPolicy(spec, context);
  }
}

export function policyName(spec: PolicySpec): string {
  if (typeof spec.policy === 'string') return spec.policy;
  // A function written in place takes the name of its key.
  return spec.name ?? (['', 'policy'].includes(spec.policy.name) ? 'custom' : spec.policy.name);
}

/** A budget or a rolling window belongs to a whole command. It stops or slows a run, and never changes a result. */
export function onlyPaces(spec: PolicySpec): boolean {
  return spec.policy === 'budget' || (spec.policy === 'limit' && spec.seconds !== undefined);
}
