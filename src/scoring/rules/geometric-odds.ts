import { logit, sigmoid } from '../log-odds.ts';
import { mean } from '../moments.ts';
import { defineRule, type MemberForecast, probabilitiesOf } from './rule.ts';

/** The mean log-odds, moved `factor` times as far from the base rate's. */
export function stretchLogOdds(members: readonly MemberForecast[], factor: number, base: number): number {
  return sigmoid(logit(base) + factor * (mean(probabilitiesOf(members).map(logit)) - logit(base)));
}

export const geometricOddsRule = defineRule(
  'geometric-odds',
  {},
  { combine: (members) => stretchLogOdds(members, 1, 0.5) },
);

/** The same rule, under the name that it has for options and distributions. */
export const logPoolRule = defineRule('log-pool', {}, { combine: geometricOddsRule.combine });
