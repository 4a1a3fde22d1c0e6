import { curveOf } from '../../scoring/calibration/calibrate.ts';
import { type CalibrationFit, fitCalibration, fitterFor } from '../../scoring/calibration/fit-calibration.ts';
import { type CalibrationOptions, type FixedCalibration, isFixed } from '../../scoring/calibration/spec.ts';
import { brierScore } from '../../scoring/scores.ts';
import {
  type Answered,
  type Calibrated,
  clusterOf,
  endOfRangeWarning,
  fittedHereWarning,
  NOT_CALIBRATED,
  unfittable,
} from '../calibration.ts';
import type { CalibrationSummary } from './summary.ts';

/** A pasted fit that was rounded to three digits still moves no forecast by more than this. */
const SAME_FIT = 1e-3;

/** True where a fixed calibration is just what fitting to these questions gives, as when an exported fit is pasted back. */
function wasFittedHere(fixed: FixedCalibration, probabilities: number[], outcomes: number[]): boolean {
  const rows = probabilities.map((probability, i) => ({ probability, outcome: outcomes[i] as number }));
  const refit = fitterFor({ method: fixed.method }, rows)([]);
  const [given, fitted] = [curveOf(fixed), curveOf(refit.fixed)];
  return probabilities.every((p) => Math.abs(given(p) - fitted(p)) < SAME_FIT);
}

function fitWarnings({ fixed, atBoundary, outOfSample }: CalibrationFit, outcomes: number[]): string[] {
  const warnings = [];
  if (atBoundary && fixed.method === 'exponent') {
    warnings.push(endOfRangeWarning(fixed.exponent));
  } else if (atBoundary) {
    warnings.push(
      'One threshold separates the outcomes, so Platt scaling has no best fit; it was fitted to smoothed outcomes. Add questions.',
    );
  }
  if (outOfSample.some((probability, i) => probability === 1 - (outcomes[i] as number))) {
    warnings.push('Out of sample the calibration was certain and wrong at least once, which dominates the log score.');
  }
  return warnings;
}

function valuesIn(fixed: FixedCalibration): number {
  if (fixed.method === 'isotonic') return new Set(fixed.points.map(([, level]) => level)).size;
  return fixed.method === 'platt' ? 2 : 1;
}

function applyCurve(fixed: FixedCalibration, forecasts: readonly Answered<number>[]): void {
  const curve = curveOf(fixed);
  for (const forecast of forecasts) forecast.answer = curve(forecast.answer);
}

/** Calibrates the forecasts. A fitted calibration gives each resolved question a fit that never saw its cluster. */
export function calibrateProbabilities(
  options: CalibrationOptions,
  forecasts: readonly Answered<number>[],
): Calibrated<CalibrationSummary> {
  const resolved = forecasts.filter(({ question }) => question.outcome !== undefined);
  const probabilities = resolved.map((forecast) => forecast.answer);
  const outcomes = resolved.map(({ question }) => question.outcome as number);

  if (isFixed(options)) {
    applyCurve(options, forecasts);
    if (resolved.length === 0) return NOT_CALIBRATED;
    const brierBefore = brierScore(probabilities, outcomes);
    const summary = {
      method: options.method,
      validation: 'fixed',
      brierBefore,
      brierInSample: null,
      fixed: options,
      spread: [],
      atBoundary: false,
    };
    const warnings = wasFittedHere(options, probabilities, outcomes) ? [fittedHereWarning(options.method)] : [];
    return { summary, reasons: [], warnings };
  }

  const refusal = unfittable(resolved);
  if (refusal) return refusal;
  const fit = fitCalibration(options, { probabilities, outcomes, clusters: resolved.map(clusterOf) });
  applyCurve(
    fit.fixed,
    forecasts.filter(({ question }) => question.outcome === undefined),
  );
  const inSample = curveOf(fit.fixed);
  for (const [i, forecast] of resolved.entries()) {
    forecast.inSample = inSample(forecast.answer);
    forecast.answer = fit.outOfSample[i] as number;
  }
  const { validation, brierBefore, brierInSample, fixed, spread, atBoundary } = fit;
  return {
    summary: { method: options.method, validation, brierBefore, brierInSample, fixed, spread, atBoundary },
    fittedValues: valuesIn(fixed),
    reasons: [],
    warnings: fitWarnings(fit, outcomes),
  };
}
