import * as z from 'zod';
import { ascending, mean } from '../moments.ts';
import { defineRule, probabilitiesOf } from './rule.ts';

/** Drops floor(n * trim) members from each end; without `trim`, the highest and the lowest of three or more. */
export const trimmedMeanRule = defineRule(
  'trimmed-mean',
  { trim: z.number().min(0).lt(0.5).optional() },
  {
    combine(members, { trim }) {
      const count = members.length;
      const dropped = trim === undefined ? Number(count >= 3) : Math.floor(count * trim);
      return mean(ascending(probabilitiesOf(members)).slice(dropped, count - dropped));
    },
  },
);
