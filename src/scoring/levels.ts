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

function checkWeights(weights: Numbers, expected: number): void {
  checkLength('weights', weights, expected);
  const wrong = Array.from(weights).findIndex((weight) => !(Number.isFinite(weight) && weight > 0));
  if (wrong >= 0) throw new InputError(`weights[${wrong}] is ${weights[wrong]}; a weight is a number above 0.`);
}

/** The rows with one outcome, in rising order of forecast. */
function sortedRows(
  probabilities: Numbers,
  outcomes: Numbers,
  weights: Numbers | undefined,
  outcome: number,
): { values: Numbers; weights?: Numbers } {
  const picked = new Float64Array(probabilities.length);
  let count = 0;
  // Without weights to carry along, the forecasts can be sorted themselves, which is several times faster.
  for (let i = 0; i < picked.length; i++) {
    if (outcomes[i] === outcome) picked[count++] = weights ? i : (probabilities[i] as number);
  }
  if (!weights) return { values: picked.subarray(0, count).sort() };
  const order = picked.subarray(0, count).sort((a, b) => (probabilities[a] as number) - (probabilities[b] as number));
  return { values: order.map((i) => probabilities[i] as number), weights: order.map((i) => weights[i] as number) };
}

export function levelsOf(probabilities: Numbers, outcomes: Numbers, weights?: Numbers): Levels {
  checkSample(probabilities, outcomes);
  if (weights) checkWeights(weights, probabilities.length);
  const no = sortedRows(probabilities, outcomes, weights, 0);
  const yes = sortedRows(probabilities, outcomes, weights, 1);
  const column = (): Float64Array => new Float64Array(probabilities.length);
  const [values, counts, positives] = [column(), column(), column()];
  let [distinct, total] = [0, 0];
  for (let n = 0, y = 0; n + y < probabilities.length; distinct++) {
    const value = Math.min(no.values[n] ?? 1, yes.values[y] ?? 1);
    let negative = 0;
    let positive = 0;
    for (; no.values[n] === value; n++) negative += no.weights?.[n] ?? 1;
    for (; yes.values[y] === value; y++) positive += yes.weights?.[y] ?? 1;
    values[distinct] = value;
    counts[distinct] = negative + positive;
    positives[distinct] = positive;
    total += negative + positive;
  }
  return {
    values: values.subarray(0, distinct),
    counts: counts.subarray(0, distinct),
    positives: positives.subarray(0, distinct),
    total,
  };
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
