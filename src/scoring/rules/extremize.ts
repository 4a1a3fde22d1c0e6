import * as z from 'zod';
import { stretchLogOdds } from './geometric-odds.ts';
import { baseRateOption, defineRule } from './rule.ts';

/** `exponent` has no default: no one value is safe, and the customary sqrt(3) can make a good system worse. */
export const extremizeRule = defineRule(
  'extremize',
  { exponent: z.number().positive(), base: baseRateOption },
  {
    combine: (members, { exponent, base }) => stretchLogOdds(members, exponent, base),
  },
);
