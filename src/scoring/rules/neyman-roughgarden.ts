import { stretchLogOdds } from './geometric-odds.ts';
import { baseRateOption, defineRule } from './rule.ts';

/** Stretches the mean log-odds by n (sqrt(3n^2 - 3n + 1) - 2) / (n^2 - n - 1): 1 for one member, 1.415 for three. */
export const neymanRoughgardenRule = defineRule(
  'neyman-roughgarden',
  { base: baseRateOption },
  {
    combine(members, { base }) {
      const n = members.length;
      return stretchLogOdds(members, (n * (Math.sqrt(3 * n * n - 3 * n + 1) - 2)) / (n * n - n - 1), base);
    },
  },
);
