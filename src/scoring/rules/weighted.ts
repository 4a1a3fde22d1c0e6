import { defineRule, weigh, weightsFault, weightsOption } from './rule.ts';

export const weightedRule = defineRule(
  'weighted',
  { weights: weightsOption },
  {
    combine: (members, { weights }) => weigh(members, ({ member }) => weights[member])?.mean ?? null,
    fault: ({ weights }, memberCount) => weightsFault(weights, memberCount),
  },
);
