import { ascending, mean } from '../moments.ts';
import { defineRule, probabilitiesOf } from './rule.ts';

export const medianRule = defineRule(
  'median',
  {},
  {
    combine(members) {
      const outside = Math.floor((members.length - 1) / 2);
      return mean(ascending(probabilitiesOf(members)).slice(outside, members.length - outside));
    },
  },
);
