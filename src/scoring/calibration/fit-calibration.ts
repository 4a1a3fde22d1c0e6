import { InputError } from '../../domain/errors.ts';
import { groupBy } from '../group-by.ts';
import { checkLength, checkSample, type Numbers } from '../sample.ts';
import { brierScore } from '../scores.ts';
import { curveOf } from './calibrate.ts';
import { exponentFitter } from './fit-exponent.ts';
import { fitIsotonic } from './fit-isotonic.ts';
import { fitPlatt } from './fit-platt.ts';
import { type Fit, type Fitter, type Observation, refitting } from './fitter.ts';
import {
  type Calibration,
  type CalibrationOptions,
  calibrationOptions,
  type FixedCalibration,
  isFixed,
} from './spec.ts';

export interface CalibrationData {
  probabilities: Numbers;
  outcomes: Numbers;
  /** Rows with the same label are held out together. */
  clusters?: ArrayLike<string | number>;
}

export interface CalibrationFit {
  /** The fit on every row, for `calibrate` or a configuration's `calibration`. */
  fixed: FixedCalibration;
  /** The fit on every row sits on the end of its range; for Platt, the outcomes are separable. */
  atBoundary: boolean;
  /** `leave-one-out`, or such as `5-fold`. */
  validation: string;
  /** Each row, calibrated by a fit that never saw its cluster. */
  outOfSample: number[];
  brierBefore: number;
  brierInSample: number;
  brierOutOfSample: number;
  /** Each fitted value's lowest and highest over the folds. */
  spread: { parameter: string; min: number; max: number }[];
}

/** Platt and isotonic start afresh for each fold, so above this many clusters they default to ten folds. */
const MOST_REFITS = 100;

export function fitterFor(options: CalibrationOptions, observations: readonly Observation[]): Fitter {
  if (options.method === 'exponent') return exponentFitter(observations, options);
  return refitting(observations, options.method === 'platt' ? fitPlatt : fitIsotonic);
}

function foldCount({ method, folds }: CalibrationOptions, clusters: number): number {
  if (typeof folds === 'number') return Math.min(folds, clusters);
  return folds || method === 'exponent' || clusters <= MOST_REFITS ? clusters : 10;
}

function parametersOf({ fixed }: Fit): [name: string, value: number][] {
  if (fixed.method === 'isotonic') return [0.1, 0.5, 0.9].map((p) => [`value at ${p}`, curveOf(fixed)(p)]);
  return Object.entries(fixed).filter((entry): entry is [string, number] => typeof entry[1] === 'number');
}

function spreadOf(fits: readonly Fit[]): CalibrationFit['spread'] {
  return [...groupBy(fits.flatMap(parametersOf), ([name]) => name)].map(([parameter, entries]) => ({
    parameter,
    min: entries.reduce((low, [, value]) => Math.min(low, value), Infinity),
    max: entries.reduce((high, [, value]) => Math.max(high, value), -Infinity),
  }));
}

/**
 * Fits a calibration and scores it out of sample. Clusters are dealt to the folds in sorted order, so nothing is random.
 * @example const { fixed, brierOutOfSample } = fitCalibration('exponent', { probabilities, outcomes });
 */
export function fitCalibration(
  spec: Calibration,
  { probabilities, outcomes, clusters }: CalibrationData,
): CalibrationFit {
  const options = calibrationOptions(spec);
  if (isFixed(options)) throw new InputError('calibration: it is already fixed. Leave out its values to fit them.');
  checkSample(probabilities, outcomes);
  if (clusters) checkLength('clusters', clusters, probabilities.length);
  const rows = Array.from(probabilities, (probability, index) => ({
    probability,
    outcome: outcomes[index] as number,
    index,
  }));
  const groups = [...groupBy(rows, ({ index }) => clusters?.[index] ?? index)].sort(([a], [b]) => (a < b ? -1 : 1));
  if (groups.length < 2) {
    throw new InputError(
      'A fitted calibration is scored out of sample, which takes at least two clusters of resolved questions.',
    );
  }
  const folds = foldCount(options, groups.length);
  const fitWithout = fitterFor(options, rows);
  const outOfSample = rows.map((row) => row.probability);
  const fits = [...groupBy(groups, (_, rank) => rank % folds).values()].map((fold) => {
    const heldOut = fold.flatMap(([, members]) => members);
    const fit = fitWithout(heldOut);
    const curve = curveOf(fit.fixed);
    for (const { index, probability } of heldOut) outOfSample[index] = curve(probability);
    return fit;
  });
  const whole = fitWithout([]);
  return {
    ...whole,
    validation: folds === groups.length ? 'leave-one-out' : `${folds}-fold`,
    outOfSample,
    brierBefore: brierScore(probabilities, outcomes),
    brierInSample: brierScore(Array.from(probabilities, curveOf(whole.fixed)), outcomes),
    brierOutOfSample: brierScore(outOfSample, outcomes),
    spread: spreadOf(fits),
  };
}
