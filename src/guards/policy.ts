import type { Document, Price, Usage } from '../domain/provider.ts';
import { oneOf } from '../domain/validate.ts';
import type { Call } from './call.ts';

/** `enforce` refuses and withholds; `shadow` only logs what it would have done. */
export const modeSchema = oneOf('mode', ['enforce', 'shadow']);

export interface Verdict {
  outcome: 'allow' | 'flag' | 'block';
  reason: string;
}

export type Settle = (usage: Usage | null) => void;

/** One policy as one trial meets it. No verdict means no objection. */
export interface Policy {
  check?(call: Call): Verdict | undefined | Promise<Verdict | undefined>;
  /** A count of admitted calls. Both halves are synchronous, so two calls at once cannot take the same place. */
  quota?: { check(call: Call): Verdict | undefined; take(call: Call): void };
  /** Runs last, and only for a call that will really be made. It may wait, or throw BudgetError. */
  spend?(call: Call): Promise<{ verdict?: Verdict; settle?: Settle }>;
  checkDocument?(document: Document): Verdict | undefined;
}

export interface PolicyContext {
  prices: Record<string, Price>;
  enforced: boolean;
  /** In a recorded run, nothing that a pipeline sees may depend on the clock. */
  replayable: boolean;
}

/** The outer call holds what all trials share; the function that it returns makes one trial's policy. */
export type PolicyMaker<Options> = (options: Options, context: PolicyContext) => () => Policy;

export function block(reason: string): Verdict {
  return { outcome: 'block', reason };
}
