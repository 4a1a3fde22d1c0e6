import { InputError } from '../domain/errors.ts';
import { checkLength, checkSample, type Numbers } from './sample.ts';

/**
 * A sample reduced to its distinct forecasts, in rising order, with how many rows gave each and how many of those
 * came true. Every score is computed from this, so the order of the rows cannot matter.
 */
export interface Levels {
  values: Float64Array;
  counts: Float64Array;
  positives: Float64Array;
  total: number;
}

/** The index of the last value that is at most `target`; 0 where there is none. */
export function floorIndex(sorted: Numbers, target: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((sorted[middle] as number) <= target) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function checkWeights(weights: Numbers, expected: number): void {
  checkLength('weights', weights, expected);
  const wrong = Array.from(weights).findIndex((weight) => !(Number.isFinite(weight) && weight > 0));
  if (wrong >= 0) throw new InputError(`weights[${wrong}] is ${weights[wrong]}; a weight is a number above 0.`);
}

export function levelsOf(probabilities: Numbers, outcomes: Numbers, weights?: Numbers): Levels {
  checkSample(probabilities, outcomes);
  if (weights) checkWeights(weights, probabilities.length);
  const sorted = new Float64Array(probabilities).sort();
  let distinct = 1;
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] !== sorted[distinct - 1]) sorted[distinct++] = sorted[i] as number;
  }
  const values = sorted.subarray(0, distinct);
  const counts = new Float64Array(distinct);
  const positives = new Float64Array(distinct);
  let total = 0;
  for (let i = 0; i < probabilities.length; i++) {
    const level = floorIndex(values, probabilities[i] as number);
    const weight = weights?.[i] ?? 1;
    counts[level] = (counts[level] as number) + weight;
    if (outcomes[i] === 1) positives[level] = (positives[level] as number) + weight;
    total += weight;
  }
  return { values, counts, positives, total };
}

export function eachLevel(levels: Levels, visit: (value: number, count: number, positives: number) => void): void {
  const { values, counts, positives } = levels;
  for (let i = 0; i < values.length; i++) visit(values[i] as number, counts[i] as number, positives[i] as number);
}

/** The mean over the rows of a function of the forecast and its outcome. */
export function meanOver(levels: Levels, of: (probability: number, outcome: number) => number): number {
  let total = 0;
  eachLevel(levels, (value, count, positives) => {
    if (positives > 0) total += positives * of(value, 1);
    if (count > positives) total += (count - positives) * of(value, 0);
  });
  return total / levels.total;
}
