import type { GuardDecision, TrialGuard } from '../domain/guard.ts';
import { canonicalJson } from '../domain/json.ts';
import type { Price } from '../domain/provider.ts';
import { admit, type Log } from './admit.ts';
import { toCall } from './call.ts';
import type { GuardsSpec } from './guards-schema.ts';
import { makePolicy, onlyPaces, policyName } from './policies/index.ts';
import type { Policy } from './policy.ts';
import { makeScanner } from './scanners/index.ts';
import { screen } from './screen.ts';

/** Budgets and rolling windows by their settings, so that configurations with the same one draw on it together. */
export type SharedLimits = Map<string, () => Policy>;

export interface GuardRunOptions {
  prices: Record<string, Price>;
  /** Evidence is live, so a wrapped tool counts against a rolling window. */
  recording?: boolean;
  /** One for each command. */
  shared?: SharedLimits;
  /** Outside a run there is nothing to replay, so a full rolling window refuses instead of waiting. */
  alone?: boolean;
  onDecision?: Log;
}

/** One configuration's guards for one command. Budgets and rolling windows span its trials; all else is per trial. */
export function guardRun(spec: GuardsSpec | undefined, options: GuardRunOptions): { forTrial(): TrialGuard } {
  const { prices, recording = false, alone = false, shared = new Map(), onDecision } = options;
  const lists = spec || {};
  const isEnforced = ({ mode = lists.mode }: { mode?: string }): boolean => mode !== 'shadow';

  const makers = (lists.policies ?? []).map((policy) => {
    const enforced = isEnforced(policy);
    const key = onlyPaces(policy) ? canonicalJson({ ...policy, mode: enforced }) : undefined;
    const make: () => Policy = shared.get(key) ?? makePolicy(policy, { prices, enforced, replayable: !alone });
    if (key) shared.set(key, make);
    return { name: policyName(policy), enforced, make };
  });
  const scanners = (lists.scanners ?? []).map((each) => ({ ...makeScanner(each), enforced: isEnforced(each) }));

  return {
    forTrial() {
      const policies = makers.map(({ make, ...named }) => ({ ...make(), ...named }));
      const decisions: GuardDecision[] = [];
      const log: Log = (decision) => {
        decisions.push(decision);
        onDecision?.(decision);
      };
      const readsDocuments = scanners.length > 0 || policies.some((policy) => policy.checkDocument);
      return {
        decisions,
        admit: async (call) =>
          policies.length === 0
            ? {}
            : admit(policies, toCall(call), call.kind === 'tool' ? recording || alone : call.live, log),
        screen: readsDocuments ? (documents) => screen({ policies, scanners }, documents, log) : undefined,
      };
    },
  };
}
