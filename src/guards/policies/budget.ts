import * as z from 'zod';
import { moneyFor } from '../../domain/cost.ts';
import { BudgetError } from '../../domain/errors.ts';
import type { Price, Usage } from '../../domain/provider.ts';
import { knownKeys } from '../../domain/validate.ts';
import type { Call } from '../call.ts';
import { block, modeSchema, type Policy, type PolicyMaker, type Settle } from '../policy.ts';

export const budgetSchema = knownKeys({
  policy: z.literal('budget'),
  /** Input and output together, over live model calls. */
  tokens: z.int().min(0).optional(),
  /** In the currency of `prices`. */
  money: z.number().min(0).optional(),
  mode: modeSchema.optional(),
}).refine(({ tokens, money }) => (tokens ?? money) !== undefined, 'a budget needs tokens or money');

type Cost = { tokens: number; money: number };

/** English runs to about four bytes a token; three errs on the safe side. */
const BYTES_PER_TOKEN = 3;

function costOf(usage: Usage, price: Price | undefined): Cost {
  return { tokens: usage.input + usage.output, money: price ? moneyFor(usage, price) : 0 };
}

const round = (amount: number): number => Number(amount.toPrecision(Number.isInteger(amount) ? 15 : 3));

export const budget: PolicyMaker<z.output<typeof budgetSchema>> = (ceiling, { prices, enforced }) => {
  const spent: Cost = { tokens: 0, money: 0 };
  const inFlight = new Map<Promise<void>, Cost>();
  // What replies have shown so far: the longest answer, and the most that a prompt exceeded its estimate.
  let seen: { output: number; extraInput: number } | undefined;

  const priceOf = ({ model }: Call): Price | undefined =>
    model?.model && Object.hasOwn(prices, model.model) ? prices[model.model] : undefined;
  const promptTokens = ({ json = '' }: Call): number => Math.ceil(Buffer.byteLength(json) / BYTES_PER_TOKEN);

  function estimate(call: Call): Cost {
    const output = call.model?.maxOutputTokens ?? seen?.output ?? 0;
    return costOf({ input: promptTokens(call) + (seen?.extraInput ?? 0), cachedInput: 0, output }, priceOf(call));
  }

  function objection(call: Call, reserved: Cost[]): string | undefined {
    const isFree = call.model?.model === null && call.model.maxOutputTokens === 0;
    if (ceiling.money !== undefined && !priceOf(call) && !isFree) {
      return `the model "${call.model?.model ?? ''}" has no price, so the ceiling on money cannot be kept. Add it to prices.`;
    }
    const next = estimate(call);
    const unit = (['tokens', 'money'] as const).find(
      (name) =>
        reserved.reduce((sum, cost) => sum + cost[name], spent[name] + next[name]) > (ceiling[name] ?? Infinity),
    );
    if (!unit) return undefined;
    const state = `${round(spent[unit])} is spent, and the next model call may take ${round(next[unit])}`;
    return `the budget of ${ceiling[unit]} ${unit === 'money' ? 'in money' : unit} is reached: ${state}.${spent[unit] === 0 ? ' Raise it.' : ''}`;
  }

  function reserve(call: Call): Settle {
    const expected = estimate(call);
    let release = (): void => {};
    const ended = new Promise<void>((resolve) => {
      release = resolve;
    });
    inFlight.set(ended, expected);
    return (usage) => {
      if (!inFlight.delete(ended)) return;
      const cost = usage ? costOf(usage, priceOf(call)) : expected;
      spent.tokens += cost.tokens;
      spent.money += cost.money;
      seen = {
        output: Math.max(seen?.output ?? 0, usage?.output ?? 0),
        extraInput: Math.max(seen?.extraInput ?? 0, (usage?.input ?? 0) - promptTokens(call)),
      };
      release();
    };
  }

  const shared: Policy = {
    async spend(call) {
      if (call.kind !== 'model') return {};
      // Calls in flight may cost less than was set aside for them. The first goes alone, to show what one costs.
      while (enforced && inFlight.size > 0 && (!seen || objection(call, [...inFlight.values()]))) {
        await Promise.race(inFlight.keys());
      }
      const reason = objection(call, []);
      if (reason && enforced) throw new BudgetError(reason);
      return { verdict: reason === undefined ? undefined : block(reason), settle: reserve(call) };
    },
  };
  return () => shared;
};
