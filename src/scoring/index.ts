export { type Aggregation, aggregate } from './aggregation.ts';
export { calibrate } from './calibration/calibrate.ts';
export { type CalibrationData, type CalibrationFit, fitCalibration } from './calibration/fit-calibration.ts';
export type { Calibration, FixedCalibration } from './calibration/spec.ts';
export { compareForecasts, type ForecastComparison } from './compare-forecasts.ts';
export { holm } from './holm.ts';
export type { Metric } from './loss.ts';
export type { PairedTest } from './paired-test.ts';
export type { ReliabilityBin } from './reliability.ts';
export type { MemberForecast } from './rules/rule.ts';
export {
  brierScore,
  expectedCalibrationError,
  logScore,
  type ScoreOptions,
  type Scores,
  scoreForecasts,
  sharpness,
} from './scores.ts';
export { shapleyShares } from './shapley.ts';
export { type Interval, wilsonInterval } from './wilson.ts';
