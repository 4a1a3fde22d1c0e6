import * as z from 'zod';
import { clamp } from '../log-odds.ts';
import { baseRateOption, defineRule, weigh, weightsFault, weightsOption } from './rule.ts';

const options = {
  correlation: z.number().min(0).max(1).default(0.3),
  base: baseRateOption,
  weights: weightsOption.optional(),
};

/**
 * Moves the mean from the base rate by sqrt(n / (1 + (n - 1) correlation)), held to [1, 3], and holds the result to
 * [0.01, 0.99] (Jansen, Machine Learning for Trading, chapter 24). Three members at 0.65 give 0.7054.
 */
export const neymanRule = defineRule('neyman', options, {
  combine(members, { correlation, base, weights }) {
    const panel = weigh(members, ({ member }) => (weights ? weights[member] : 1));
    if (!panel) return null;
    const stretch = clamp(Math.sqrt(panel.effective / (1 + (panel.effective - 1) * correlation)), 1, 3);
    return clamp(base + stretch * (panel.mean - base), 0.01, 0.99);
  },
  fault: ({ weights }, memberCount) => weightsFault(weights, memberCount),
});
