import { InputError } from '../domain/errors.ts';

/** An array or a typed array. */
export type Numbers = ArrayLike<number>;

export function isProbability(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value <= 1;
}

export function checkProbabilities(probabilities: Numbers): void {
  if (!(probabilities?.length > 0)) throw new InputError('There are no forecasts to score.');
  for (let i = 0; i < probabilities.length; i++) {
    if (!isProbability(probabilities[i])) {
      throw new InputError(`probabilities[${i}] is ${probabilities[i]}; a probability is a number from 0 to 1.`);
    }
  }
}

export function checkLength(name: string, values: ArrayLike<unknown>, expected: number): void {
  if (values?.length !== expected) {
    throw new InputError(`There are ${expected} forecasts but ${values?.length ?? 'no'} ${name}; give one for each.`);
  }
}

/** Throws unless there is at least one forecast, each a probability with an outcome of 0 or 1. */
export function checkSample(probabilities: Numbers, outcomes: Numbers): void {
  checkProbabilities(probabilities);
  checkLength('outcomes', outcomes, probabilities.length);
  for (let i = 0; i < outcomes.length; i++) {
    if (outcomes[i] !== 0 && outcomes[i] !== 1) {
      throw new InputError(`outcomes[${i}] is ${outcomes[i]}; an outcome is the number 0 or 1.`);
    }
  }
}
