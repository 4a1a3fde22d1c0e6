import type { AnswerValue } from '../domain/answer.ts';
import { roughly } from '../domain/phrasing.ts';
import type { Question } from '../domain/question.ts';

/** A forecast that gave an answer. Calibration replaces that in place. */
export interface Answered<Answer extends AnswerValue = AnswerValue> {
  question: Question;
  answer: Answer;
  /** Set by a fitted calibration: what the fit on every question makes of it. */
  inSample?: Answer;
}

export interface Calibrated<Summary> {
  summary: Summary | null;
  /** How many values were fitted, if any were. */
  fittedValues?: number;
  reasons: string[];
  warnings: string[];
}

export const NOT_CALIBRATED: Calibrated<never> = { summary: null, reasons: [], warnings: [] };

export const clusterOf = ({ question }: Answered): string =>
  question.cluster === undefined ? `question ${question.id}` : `cluster ${question.cluster}`;

/** What stands in for a fit, where these resolved forecasts cannot carry one. */
export function unfittable(resolved: readonly Answered[]): Calibrated<never> | undefined {
  if (resolved.length === 0) {
    const warnings = ['The calibration cannot be fitted until questions resolve; these forecasts are uncalibrated.'];
    return { ...NOT_CALIBRATED, warnings };
  }
  if (new Set(resolved.map(clusterOf)).size > 1) return undefined;
  const reason =
    'A fitted calibration is scored out of sample, which takes at least two clusters of resolved questions. Add questions, or fix its values.';
  return { ...NOT_CALIBRATED, reasons: [reason] };
}

export const endOfRangeWarning = (exponent: number): string =>
  `The fitted exponent, ${roughly(exponent)}, sits on the end of its range, so the range chose it and not the data. Widen calibration.range, or add questions.`;

export const fittedHereWarning = (method: string): string =>
  `The fixed calibration is the best fit to these very questions, so its scores are in sample and flatter it. Set calibration: '${method}' to score it out of sample.`;
