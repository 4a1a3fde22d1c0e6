import { InputError } from '../../domain/errors.ts';
import { logit, sigmoid } from '../log-odds.ts';
import { isProbability } from '../sample.ts';
import { calibrationOptions, type FixedCalibration, isFixed } from './spec.ts';

/** The index of the last value that is at most `target`; 0 where there is none. */
function floorIndex(sorted: readonly number[], target: number): number {
  let low = 0;
  for (let high = sorted.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((sorted[middle] as number) <= target) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The function that a calibration stands for; the caller vouches for both it and the probabilities. */
export function curveOf(fixed: FixedCalibration): (probability: number) => number {
  if (fixed.method === 'exponent') return (p) => sigmoid(fixed.exponent * logit(p));
  if (fixed.method === 'platt') return (p) => sigmoid(fixed.slope * logit(p) + fixed.intercept);
  const forecasts = fixed.points.map(([forecast]) => forecast);
  return (p) => {
    const index = floorIndex(forecasts, p);
    const [x, y] = fixed.points[index] as [number, number];
    const next = fixed.points[index + 1];
    return !next || p <= x ? y : y + ((next[1] - y) * (p - x)) / (next[0] - x);
  };
}

/**
 * Applies a fixed calibration, such as the one that a comparison or `fitCalibration` exports.
 * @example calibrate({ method: 'exponent', exponent: 2 }, 0.7) // 0.8448
 */
export function calibrate(fixed: FixedCalibration, probability: number): number {
  const options = calibrationOptions(fixed);
  if (!isFixed(options))
    throw new InputError('calibration: it has no values to apply. Fit it first, with fitCalibration.');
  if (!isProbability(probability))
    throw new InputError(`Cannot calibrate ${probability}; a probability is from 0 to 1.`);
  return curveOf(options)(probability);
}
