import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { knownKeys } from '../../domain/validate.ts';
import { type Call, caller } from '../call.ts';
import { block, modeSchema, type Policy, type PolicyMaker, type Verdict } from '../policy.ts';

export const limitSchema = knownKeys({
  policy: z.literal('limit'),
  calls: z.int().min(0),
  /** The length of a rolling window over all trials. Without it, the limit is per trial. */
  seconds: z.number().positive().max(86_400).optional(),
  /** Tools, providers, hosts, or `search`, `fetch`, `http` and `model`. By default, all but model calls. */
  of: z.array(z.string().min(1)).min(1).optional(),
  mode: modeSchema.optional(),
}).refine(({ calls, seconds }) => seconds === undefined || calls > 0, 'a rolling window needs calls of 1 or more');

type Options = z.output<typeof limitSchema>;

function counts(call: Call, { of }: Options): boolean {
  const { tool, guard } = caller.getStore() ?? {};
  // A request that a counted tool makes is part of that call.
  if (call.kind === 'request' && (guard || (tool !== undefined && (of?.includes(tool) ?? true)))) return false;
  if (!of) return call.kind !== 'model';
  return [call.name, call.provider, call.url?.host, call.url?.hostname].some((name) => name && of.includes(name));
}

function describe({ calls, of }: Options): string {
  return `the limit of ${calls} ${calls === 1 ? 'call' : 'calls'}${of ? ` of ${of.join(', ')}` : ''}`;
}

function perTrial(options: Options): Policy {
  let taken = 0;
  const reached = block(`${describe(options)} per trial is reached. Answer from what is at hand, or raise calls.`);
  return {
    quota: {
      check: (call) => (taken >= options.calls && counts(call, options) ? reached : undefined),
      take(call) {
        if (counts(call, options)) taken++;
      },
    },
  };
}

function rollingWindow(options: Options, seconds: number, { waits, replayable }: Record<string, boolean>): Policy {
  const recent: number[] = [];
  const delay = (): number =>
    recent.length < options.calls ? 0 : Math.max(0, (recent[0] ?? 0) + seconds * 1000 - performance.now());
  const check = (call: Call): Verdict | undefined =>
    delay() > 0 && counts(call, options)
      ? block(`${describe(options)} in ${seconds} s is reached. Try again in ${Math.ceil(delay() / 1000)} s.`)
      : undefined;
  const take = (call: Call): void => {
    if (counts(call, options) && recent.push(performance.now()) > options.calls) recent.shift();
  };
  if (!replayable) return { quota: { check, take } };
  // A refusal by the clock could never be replayed, so in a run a live call waits its turn instead.
  return {
    async spend(call) {
      const verdict = check(call);
      while (waits && check(call)) await sleep(delay());
      take(call);
      if (!verdict || !waits) return { verdict };
      return { verdict: { outcome: 'allow', reason: `held back to keep to ${describe(options)} in ${seconds} s.` } };
    },
  };
}

export const limit: PolicyMaker<Options> = (options, { enforced, replayable }) => {
  if (options.seconds === undefined) return () => perTrial(options);
  const shared = rollingWindow(options, options.seconds, { waits: enforced, replayable });
  return () => shared;
};
