import { InputError } from '../domain/errors.ts';
import { Z_95 } from './distributions.ts';

export type Interval = [low: number, high: number];

/** The 95% Wilson score interval of a rate, without continuity correction. 0 of 168 gives [0, 0.0224]. */
export function wilsonInterval(successes: number, trials: number): Interval {
  if (!(trials > 0 && trials < Infinity && successes >= 0 && successes <= trials)) {
    throw new InputError(`${successes} of ${trials} is not a rate.`);
  }
  const centre = (successes + Z_95 ** 2 / 2) / (trials + Z_95 ** 2);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + Z_95 ** 2 / 4)) / (trials + Z_95 ** 2);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}
