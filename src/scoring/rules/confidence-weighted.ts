import { InputError } from '../../domain/errors.ts';
import { mean } from '../moments.ts';
import { defineRule, type MemberForecast, probabilitiesOf, weigh } from './rule.ts';

function confidenceOf({ member, confidence }: MemberForecast): number {
  if (typeof confidence === 'number' && confidence >= 0 && confidence <= 1) return confidence;
  throw new InputError(
    `The confidence-weighted rule needs a confidence from 0 to 1, and member ${member} gave ${confidence ?? 'none'}. ` +
      'Return { probability, confidence } from the pipeline, or choose another rule.',
  );
}

/** Members that all say 0 are equally confident, and so weigh the same. */
export const confidenceWeightedRule = defineRule(
  'confidence-weighted',
  {},
  {
    combine: (members) => weigh(members, confidenceOf)?.mean ?? mean(probabilitiesOf(members)),
  },
);
