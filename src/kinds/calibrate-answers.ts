import type { JsonObject } from '../domain/json.ts';
import type { KindName } from '../domain/question.ts';
import { type CalibrationOptions, calibrationOptions } from '../scoring/calibration/spec.ts';
import { groupBy } from '../scoring/group-by.ts';
import { calibrateProbabilities } from './binary/calibrate.ts';
import type { CalibrationSummary } from './binary/summary.ts';
import { calibrateByExponent } from './calibrate-by-exponent.ts';
import type { Answered, Calibrated } from './calibration.ts';
import { KINDS, kindOf } from './index.ts';
import type { QuestionKind } from './kind.ts';
import type { ExponentFit } from './summary.ts';

export interface Calibrations {
  fits: { binary?: CalibrationSummary | null } & { [Kind in Exclude<KindName, 'binary'>]?: ExponentFit | null };
  /** How many values were taken from these outcomes. */
  fittedValues: number;
  reasons: string[];
  warnings: string[];
}

/** Why a calibration cannot be applied to a kind, if it cannot. */
export function calibrationFault(spec: JsonObject, kind: KindName): string | undefined {
  if (kind === 'binary') return undefined;
  if (!KINDS[kind].distribution) return `${kind} answers hold no probability to calibrate.`;
  return spec.method === 'exponent' ? undefined : `${spec.method} is for yes or no; ${kind} questions take 'exponent'.`;
}

function calibrateKind(
  { name, distribution }: QuestionKind,
  options: CalibrationOptions,
  forecasts: Answered[],
): Calibrated<unknown> | undefined {
  if (name === 'binary') return calibrateProbabilities(options, forecasts as Answered<number>[]);
  return distribution && options.method === 'exponent'
    ? calibrateByExponent(distribution, options, forecasts)
    : undefined;
}

/** Calibrates the answers in place, each kind by a fit of its own. */
export function calibrateAnswers(spec: JsonObject | null, forecasts: readonly Answered[]): Calibrations {
  const all: Calibrations = { fits: {}, fittedValues: 0, reasons: [], warnings: [] };
  if (!spec) return all;
  const options = calibrationOptions(spec);
  for (const [kind, own] of groupBy(forecasts, ({ question }) => kindOf(question))) {
    const { name } = kind;
    const done = calibrateKind(kind, options, own);
    if (!done) {
      all.warnings.push(`The ${name} questions are not calibrated: ${calibrationFault(spec, name)}`);
      continue;
    }
    Object.assign(all.fits, { [name]: done.summary });
    all.fittedValues += done.fittedValues ?? 0;
    all.reasons.push(...done.reasons);
    all.warnings.push(...done.warnings);
  }
  return all;
}
