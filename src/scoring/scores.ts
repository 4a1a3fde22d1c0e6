import { type IsotonicStep, isotonicSteps } from './isotonic.ts';
import { eachLevel, type Levels, levelsOf, meanOver } from './levels.ts';
import { LOSS } from './loss.ts';
import { mean, sum } from './moments.ts';
import { calibrationError, equalMassBins, equalWidthBins, type ReliabilityBin } from './reliability.ts';
import { checkProbabilities, type Numbers } from './sample.ts';

/** Brier = miscalibration - discrimination + uncertainty (the CORP split of Dimitriadis, Gneiting and Jordan). */
export interface Corp {
  miscalibration: number;
  discrimination: number;
  uncertainty: number;
  curve: IsotonicStep[];
}

export interface Scores {
  baseRate: number;
  brier: number;
  logScore: number;
  ece: number;
  eceEqualMass: number;
  sharpness: number;
  /** The chance that a question which came true had the higher forecast, ties counting half. Null with one outcome. */
  auc: number | null;
  /** 1 - Brier / the Brier of always saying the base rate. Null with one outcome. */
  skill: number | null;
  reliability: ReliabilityBin[];
  reliabilityEqualMass: ReliabilityBin[];
  corp: Corp;
}

export interface ScoreOptions {
  /** 10 by default. */
  bins?: number;
  /** How many observations each row counts as, such as 1/3 for one of three repeats. */
  weights?: Numbers;
}

const distanceFromEven = (probability: number): number => Math.abs(probability - 0.5);

function areaUnderCurve(levels: Levels): number | null {
  let [negativesBelow, allPositives, wins] = [0, 0, 0];
  eachLevel(levels, (_, count, positives) => {
    wins += positives * (negativesBelow + (count - positives) / 2);
    negativesBelow += count - positives;
    allPositives += positives;
  });
  return negativesBelow > 0 && allPositives > 0 ? wins / (negativesBelow * allPositives) : null;
}

/**
 * Every score of one set of forecasts.
 * @example scoreForecasts([0.9, 0.2], [1, 0]).brier // 0.025
 */
export function scoreForecasts(probabilities: Numbers, outcomes: Numbers, options: ScoreOptions = {}): Scores {
  const levels = levelsOf(probabilities, outcomes, options.weights);
  const auc = areaUnderCurve(levels);
  const baseRate = meanOver(levels, (_, outcome) => outcome);
  const uncertainty = baseRate * (1 - baseRate);
  const brier = meanOver(levels, LOSS.brier);
  const curve = isotonicSteps(levels);
  const recalibrated =
    sum(curve.map((step) => step.count * step.observedRate * (1 - step.observedRate))) / levels.total;
  const reliability = equalWidthBins(levels, options.bins ?? 10);
  const reliabilityEqualMass = equalMassBins(levels, options.bins ?? 10);
  return {
    baseRate,
    brier,
    logScore: meanOver(levels, LOSS.log),
    ece: calibrationError(reliability),
    eceEqualMass: calibrationError(reliabilityEqualMass),
    sharpness: meanOver(levels, distanceFromEven),
    auc,
    skill: auc === null ? null : 1 - brier / uncertainty,
    reliability,
    reliabilityEqualMass,
    corp: {
      miscalibration: Math.max(0, brier - recalibrated),
      discrimination: Math.max(0, uncertainty - recalibrated),
      uncertainty,
      curve,
    },
  };
}

/** The mean of (p - y)^2. */
export function brierScore(probabilities: Numbers, outcomes: Numbers): number {
  return meanOver(levelsOf(probabilities, outcomes), LOSS.brier);
}

/** The mean of -ln(the probability given to what happened), with p held to [1e-12, 1 - 1e-12]. */
export function logScore(probabilities: Numbers, outcomes: Numbers): number {
  return meanOver(levelsOf(probabilities, outcomes), LOSS.log);
}

/** Over equal-width bins. */
export function expectedCalibrationError(probabilities: Numbers, outcomes: Numbers, { bins = 10 } = {}): number {
  return calibrationError(equalWidthBins(levelsOf(probabilities, outcomes), bins));
}

/** The mean of |p - 0.5|. */
export function sharpness(probabilities: Numbers): number {
  checkProbabilities(probabilities);
  return mean(Array.from(probabilities, distanceFromEven));
}
