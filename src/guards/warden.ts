import type { GuardDecision, TrialGuard } from '../domain/guard.ts';
import type { Price } from '../domain/provider.ts';
import { validate } from '../domain/validate.ts';
import { guardedFetch } from './guarded-fetch.ts';
import { type Guards, guardListsSchema } from './guards-schema.ts';
import { guardRun } from './run-guards.ts';
import { type Result, screenResults } from './screen-results.ts';
import { type Wrapped, wrapTool } from './wrap-tool.ts';

export interface WardenOptions {
  /** Money per million tokens, by model, for a budget. */
  prices?: Record<string, Price>;
  onDecision?(decision: GuardDecision): void;
  /** What `warden.fetch` sends with; by default the global `fetch`. */
  fetch?: typeof fetch;
}

export interface Warden {
  /** Asks before running a tool yourself. An allowed call counts against the limits. */
  check(tool: string, args?: unknown): Promise<{ allowed: true } | { allowed: false; reason: string }>;
  /** The tool behind the policies. A refused call throws RefusedError, and does not run. */
  tool<Args extends unknown[], Value>(name: string, tool: (...args: Args) => Value): Wrapped<Args, Value>;
  /** Checks each hop before it is made, and screens search results and pages. A refusal throws RefusedError. */
  fetch: typeof fetch;
  /** The results that the model may see. */
  screen<Item extends Result>(results: Item[]): Promise<Item[]>;
  /** A warden for another task: its own log and per-trial limits, the same budgets and rolling windows. */
  fork(): Warden;
  readonly decisions: readonly GuardDecision[];
}

/**
 * Guards for any code, with no scenario and no recording.
 *
 * @example
 * const warden = createWarden({ policies: [{ policy: 'domains', allow: ['sec.gov'] }, { policy: 'limit', calls: 2 }] });
 * const search = warden.tool('search', mySearch);
 * await search({ query: '10-K', domain: 'example.com' }); // throws RefusedError
 */
export function createWarden(guards: Guards, options: WardenOptions = {}): Warden {
  const { prices = {}, onDecision, fetch: send = (input, init) => fetch(input, init) } = options;
  const run = guardRun(validate(guardListsSchema, guards, 'guards'), { prices, onDecision, alone: true });
  const around = (guard: TrialGuard): Warden => ({
    async check(name, args) {
      const { refusal } = await guard.admit({ kind: 'tool', name, arguments: args });
      return refusal ? { allowed: false, reason: refusal } : { allowed: true };
    },
    tool: (name, tool) => wrapTool(() => guard, name, tool),
    fetch: guardedFetch(guard, send),
    screen: (results) => screenResults(guard, results),
    fork: () => around(run.forTrial()),
    decisions: guard.decisions,
  });
  return around(run.forTrial());
}
