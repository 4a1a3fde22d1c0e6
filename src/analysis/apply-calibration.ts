import type { JsonObject } from '../domain/json.ts';
import { roughly } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';
import { curveOf } from '../scoring/calibration/calibrate.ts';
import { type CalibrationFit, fitCalibration, fitterFor } from '../scoring/calibration/fit-calibration.ts';
import { calibrationOptions, type FixedCalibration, isFixed } from '../scoring/calibration/spec.ts';
import { brierScore } from '../scoring/scores.ts';
import type { ConfigSummary } from './config-summary.ts';

/** A forecast that gave a probability. Calibration replaces it in place. */
export interface Answered {
  question: Question;
  probability: number;
  /** Set by a fitted calibration: what the fit on every question makes of it. */
  inSample?: number;
}

export interface Calibrated {
  summary: ConfigSummary['calibration'];
  /** How many values were fitted, if any were. */
  fittedValues?: number;
  reasons: string[];
  warnings: string[];
}

const NOTHING: Calibrated = { summary: null, reasons: [], warnings: [] };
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
    warnings.push(
      `The fitted exponent, ${roughly(fixed.exponent)}, sits on the end of its range, so the range chose it and not the data. Widen calibration.range, or add questions.`,
    );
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

function applyCurve(fixed: FixedCalibration, forecasts: readonly Answered[]): void {
  const curve = curveOf(fixed);
  for (const forecast of forecasts) forecast.probability = curve(forecast.probability);
}

/** Calibrates the forecasts. A fitted calibration gives each resolved question a fit that never saw its cluster. */
export function applyCalibration(spec: JsonObject | null, forecasts: readonly Answered[]): Calibrated {
  if (!spec) return NOTHING;
  const options = calibrationOptions(spec);
  const resolved = forecasts.filter(({ question }) => question.outcome !== undefined);
  const probabilities = resolved.map((forecast) => forecast.probability);
  const outcomes = resolved.map(({ question }) => question.outcome as number);

  if (isFixed(options)) {
    applyCurve(options, forecasts);
    if (resolved.length === 0) return NOTHING;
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
    const warnings = wasFittedHere(options, probabilities, outcomes)
      ? [
          `The fixed calibration is the best fit to these very questions, so its scores are in sample and flatter it. Set calibration: '${options.method}' to score it out of sample.`,
        ]
      : [];
    return { summary, reasons: [], warnings };
  }

  const clusters = resolved.map(({ question }) =>
    question.cluster === undefined ? `question ${question.id}` : `cluster ${question.cluster}`,
  );
  if (resolved.length === 0)
    return {
      ...NOTHING,
      warnings: ['The calibration cannot be fitted until questions resolve; these forecasts are uncalibrated.'],
    };
  if (new Set(clusters).size < 2) {
    return {
      ...NOTHING,
      reasons: [
        'A fitted calibration is scored out of sample, which takes at least two clusters of resolved questions. Add questions, or fix its values.',
      ],
    };
  }
  const fit = fitCalibration(options, { probabilities, outcomes, clusters });
  applyCurve(
    fit.fixed,
    forecasts.filter(({ question }) => question.outcome === undefined),
  );
  const inSample = curveOf(fit.fixed);
  for (const [i, forecast] of resolved.entries()) {
    forecast.inSample = inSample(forecast.probability);
    forecast.probability = fit.outOfSample[i] as number;
  }
  const { validation, brierBefore, brierInSample, fixed, spread, atBoundary } = fit;
  return {
    summary: { method: options.method, validation, brierBefore, brierInSample, fixed, spread, atBoundary },
    fittedValues: valuesIn(fixed),
    reasons: [],
    warnings: fitWarnings(fit, outcomes),
  };
}
