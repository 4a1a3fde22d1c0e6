import type { Price, Usage } from './provider.ts';

/** What the tokens cost, in the price's own currency. */
export function moneyFor({ input, cachedInput, output }: Usage, price: Price): number {
  const cached = cachedInput * (price.cachedInput ?? price.input);
  return ((input - cachedInput) * price.input + cached + output * price.output) / 1e6;
}
