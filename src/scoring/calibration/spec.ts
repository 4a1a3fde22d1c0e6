import * as z from 'zod';
import { isRecord, type JsonObject } from '../../domain/json.ts';
import { knownKeys, oneOf, validate } from '../../domain/validate.ts';
import { taggedUnion } from '../tagged-union.ts';

const METHODS = ['exponent', 'platt', 'isotonic'] as const;
export type CalibrationMethod = (typeof METHODS)[number];

const probability = z.number().min(0).max(1);
const positive = z.number().positive();
const folds = z
  .union([z.int().min(2), z.literal('leave-one-out')], 'give a whole number of 2 or more, or "leave-one-out"')
  .optional();
const FIXED_OR_FITTED = 'a fixed calibration is not fitted: remove either its values or the options for fitting';

const exponentSchema = knownKeys({
  method: z.literal('exponent'),
  exponent: positive.optional(),
  range: z
    .tuple([positive, positive])
    .refine(([low, high]) => low < high, 'give the lower end first')
    .optional(),
  step: positive.optional(),
  folds,
}).refine((spec) => spec.exponent === undefined || !(spec.range || spec.step || spec.folds), FIXED_OR_FITTED);

const plattSchema = knownKeys({
  method: z.literal('platt'),
  slope: z.number().optional(),
  intercept: z.number().optional(),
  folds,
})
  .refine(
    (spec) => (spec.slope === undefined) === (spec.intercept === undefined),
    'give both slope and intercept, or neither to fit them',
  )
  .refine((spec) => spec.slope === undefined || !spec.folds, FIXED_OR_FITTED);

function rises(points: [number, number][]): boolean {
  return points.every(([from, to], i) => from > (points[i - 1]?.[0] ?? -1) && to >= (points[i - 1]?.[1] ?? 0));
}

const isotonicSchema = knownKeys({
  method: z.literal('isotonic'),
  points: z
    .array(z.tuple([probability, probability]))
    .min(1)
    .refine(rises, 'list [forecast, calibrated] pairs in rising order')
    .optional(),
  folds,
}).refine((spec) => !spec.points || !spec.folds, FIXED_OR_FITTED);

const methodSchema = taggedUnion('method', 'calibration method', METHODS, [
  exponentSchema,
  plattSchema,
  isotonicSchema,
]);
export type CalibrationOptions = z.output<typeof methodSchema>;

/** A method's name, to fit it; or `{ method, ... }` with either its values or options for fitting them. */
export type Calibration = CalibrationMethod | CalibrationOptions;

export type FixedCalibration =
  | { method: 'exponent'; exponent: number }
  | { method: 'platt'; slope: number; intercept: number }
  | { method: 'isotonic'; points: [forecast: number, calibrated: number][] };

export const calibrationSchema = z.union(
  [z.string().meta({ enum: METHODS }).pipe(oneOf('calibration method', METHODS)), methodSchema],
  "expected a method's name or { method, ...options }",
) as z.ZodType<Calibration, Calibration>;

export function calibrationOptions(spec: unknown): CalibrationOptions {
  return validate(methodSchema, isRecord(spec) ? spec : { method: spec }, 'calibration');
}

/** The calibration as plain data, for `Factors`. */
export function describeCalibration(spec: Calibration | null | undefined): JsonObject | null {
  return spec ? (calibrationOptions(spec) as JsonObject) : null;
}

export function isFixed(options: CalibrationOptions): options is FixedCalibration {
  if (options.method === 'exponent') return options.exponent !== undefined;
  return (options.method === 'platt' ? options.slope : options.points) !== undefined;
}
