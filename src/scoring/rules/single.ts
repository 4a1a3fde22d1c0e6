import * as z from 'zod';
import { defineRule } from './rule.ts';

export const singleRule = defineRule(
  'single',
  { member: z.int().min(0).default(0) },
  {
    combine: (members, options) => members.find(({ member }) => member === options.member)?.probability ?? null,
    fault: ({ member }, memberCount) =>
      member < memberCount
        ? undefined
        : `it picks member ${member}, but the members are numbered 0 to ${memberCount - 1}.`,
  },
);
