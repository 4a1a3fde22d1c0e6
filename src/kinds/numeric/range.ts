import * as z from 'zod';
import { InputError } from '../../domain/errors.ts';
import type { Question, Range } from '../../domain/question.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { show } from '../kind.ts';
import { isDate, readValue, timeOf } from './values.ts';

/** Metaculus's grid, on which its scores are defined. */
const STEPS = 200;
const MOST_STEPS = 2000;

const rangeSchema = knownKeys({
  min: z.unknown(),
  max: z.unknown(),
  openBelow: z.boolean().nullish(),
  openAbove: z.boolean().nullish(),
  zeroPoint: z.unknown().optional(),
  step: z.number().positive().nullish(),
});

export const rangeOf = (question: Question): Range => question.range as Range;

const amountOf = (value: number | string): number => (typeof value === 'number' ? value : timeOf(value));

function checkStep({ min, max, zeroPoint }: Range, step: number): void {
  if (zeroPoint !== null || typeof min !== 'number')
    throw new InputError('range.step is for a linear range of numbers. Remove it.');
  const steps = (amountOf(max) - min) / step;
  if (Math.abs(steps - Math.round(steps)) > 1e-9)
    throw new InputError(`range.step: steps of ${step} from ${min} do not reach ${max}. Change one of the three.`);
  if (steps > MOST_STEPS)
    throw new InputError(`range.step: it makes over ${MOST_STEPS} values. Remove it, to treat them as continuous.`);
}

export function readRange(given: unknown): Range {
  if (given === undefined) throw new InputError('it has no range. Give one, such as { "min": 0, "max": 100 }.');
  const fields = validate(rangeSchema, given, 'range');
  const dates = isDate(fields.min);
  const read = (name: 'min' | 'max' | 'zeroPoint'): number | string => {
    const value = readValue(fields[name], dates);
    if (value !== undefined) return value;
    const fix = 'Give plain numbers, or ISO dates such as 2026-03-01, for both ends.';
    throw new InputError(`range.${name} is ${fields[name] === undefined ? 'missing' : show(fields[name])}. ${fix}`);
  };
  const range: Range = {
    min: read('min'),
    max: read('max'),
    openBelow: fields.openBelow ?? false,
    openAbove: fields.openAbove ?? false,
    zeroPoint: fields.zeroPoint === undefined || fields.zeroPoint === null ? null : read('zeroPoint'),
    ...(fields.step && { step: fields.step }),
  };
  const [min, max] = [amountOf(range.min), amountOf(range.max)];
  if (min >= max) throw new InputError(`its range runs from ${range.min} to ${range.max}. Make min less than max.`);
  if (range.zeroPoint !== null && amountOf(range.zeroPoint) >= min && amountOf(range.zeroPoint) <= max)
    throw new InputError('range.zeroPoint is inside the range. Put it below min, or leave it out for a linear range.');
  if (range.step) checkStep(range, range.step);
  return range;
}

/** A range as the scores see it: stretched over 0 to 1, and cut into equal steps. */
export interface Scale {
  steps: number;
  /** Below 0 or above 1 for a value outside the range. */
  position(value: number | string): number;
  /** For dates, in milliseconds. */
  valueAt(position: number): number;
}

function makeScale({ min, max, zeroPoint, step }: Range): Scale {
  // Each whole number lies in the middle of its own step.
  const [low, high] = [amountOf(min) - (step ?? 0) / 2, amountOf(max) + (step ?? 0) / 2];
  const steps = step ? Math.round((high - low) / step) : STEPS;
  if (zeroPoint === null) {
    return {
      steps,
      position: (value) => (amountOf(value) - low) / (high - low),
      valueAt: (position) => low + position * (high - low),
    };
  }
  const zero = amountOf(zeroPoint);
  const growth = Math.log((high - zero) / (low - zero));
  return {
    steps,
    position: (value) => Math.log(Math.max(0, (amountOf(value) - zero) / (low - zero))) / growth,
    valueAt: (position) => zero + (low - zero) * Math.exp(position * growth),
  };
}

const scales = new WeakMap<Range, Scale>();

export function scaleOf(range: Range): Scale {
  const scale = scales.get(range) ?? makeScale(range);
  scales.set(range, scale);
  return scale;
}

/** The value at a position, as people would write it. */
export function labelAt(range: Range, position: number): string {
  const { valueAt, steps } = scaleOf(range);
  const value = valueAt(position);
  if (typeof range.min === 'string') return new Date(value).toISOString().slice(0, 10);
  const stepsIn = (step: number): number =>
    Math.min(steps - 1, Math.max(0, Math.round((value - Number(range.min)) / step)));
  if (range.step) return String(Number((range.min + stepsIn(range.step) * range.step).toPrecision(12)));
  const finest = Math.abs(valueAt(position + 1 / steps) - value);
  const places = Math.min(20, Math.max(0, -Math.floor(Math.log10(finest))));
  return (value + 0).toLocaleString('en-US', { maximumFractionDigits: places });
}

/**
 * The values at which a numeric question's `cdf` is given: numbers, or ISO times for a range of dates.
 * @example const cdf = gridOf(question.range).map((x) => normalCdf(x, 50, 10));
 */
export function gridOf(given: Partial<Range>): (number | string)[] {
  const range = readRange(given);
  const { steps, valueAt } = scaleOf(range);
  const values = Array.from({ length: steps + 1 }, (_, at) => valueAt(at / steps));
  return typeof range.min === 'string' ? values.map((time) => new Date(time).toISOString()) : values;
}
