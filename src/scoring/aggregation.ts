import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import { isRecord, type JsonObject } from '../domain/json.ts';
import { functionOf, oneOf, validate } from '../domain/validate.ts';
import { clamp } from './log-odds.ts';
import { confidenceWeightedRule } from './rules/confidence-weighted.ts';
import { extremizeRule } from './rules/extremize.ts';
import { geometricOddsRule } from './rules/geometric-odds.ts';
import { meanRule } from './rules/mean.ts';
import { medianRule } from './rules/median.ts';
import { neymanRule } from './rules/neyman.ts';
import { neymanRoughgardenRule } from './rules/neyman-roughgarden.ts';
import { type MemberForecast, probabilitiesOf } from './rules/rule.ts';
import { singleRule } from './rules/single.ts';
import { trimmedMeanRule } from './rules/trimmed-mean.ts';
import { weightedRule } from './rules/weighted.ts';
import { isProbability } from './sample.ts';
import { taggedUnion } from './tagged-union.ts';

const RULES = [
  meanRule,
  medianRule,
  trimmedMeanRule,
  geometricOddsRule,
  weightedRule,
  confidenceWeightedRule,
  neymanRule,
  neymanRoughgardenRule,
  extremizeRule,
  singleRule,
] as const;

type AnyRule = (typeof RULES)[number];
export type AggregationFunction = (probabilities: number[]) => number;
/** A rule's name, `{ rule, ...options }`, or a function from the members' probabilities to one. */
export type Aggregation = AnyRule['name'] | z.input<AnyRule['schema']> | AggregationFunction;

const NAMES = RULES.map((rule) => rule.name);
const ruleSchema = taggedUnion(
  'rule',
  'aggregation rule',
  NAMES,
  RULES.map((rule) => rule.schema),
);

export const aggregationSchema: z.ZodType<Aggregation, Aggregation> = z.union(
  [
    z.string().meta({ enum: NAMES }).pipe(oneOf('aggregation rule', NAMES)),
    ruleSchema,
    functionOf<AggregationFunction>(),
  ],
  "expected a rule's name, { rule, ...options } or a function",
) as z.ZodType<Aggregation, Aggregation>;

interface BoundRule {
  options: JsonObject;
  combine(members: readonly MemberForecast[], options: JsonObject): number | null;
  fault?(options: JsonObject, memberCount: number): string | undefined;
}

function bind(spec: Exclude<Aggregation, AggregationFunction>, place: string): BoundRule {
  const options = validate(ruleSchema, isRecord(spec) ? spec : { rule: spec }, place);
  // The schema that accepted the options is the rule's own, which the compiler cannot follow through the list.
  return { ...RULES[NAMES.indexOf(options.rule)], options } as unknown as BoundRule;
}

/** The aggregation as plain data, with its defaults filled in, so that two spellings of one rule are equal. */
export function describeAggregation(spec: Aggregation): JsonObject {
  return typeof spec === 'function' ? { rule: 'function', source: String(spec) } : bind(spec, 'aggregation').options;
}

function fitted(rule: BoundRule, memberCount: number, place: string): BoundRule {
  const fault = rule.fault?.(rule.options, memberCount);
  if (fault) throw new InputError(`${place}: ${fault}`);
  return rule;
}

/** Why a valid rule does not suit an ensemble of this size, if it does not. */
export function aggregationFault(spec: Aggregation, memberCount: number): string | undefined {
  if (typeof spec === 'function') return undefined;
  const rule = bind(spec, 'aggregation');
  return rule.fault?.(rule.options, memberCount);
}

/** Throws unless the rule has its options and they suit an ensemble of this size. */
export function checkAggregation(spec: Aggregation, memberCount: number, place = 'aggregation'): void {
  if (typeof spec !== 'function') fitted(bind(spec, place), memberCount, place);
}

/**
 * One probability from several, or null where every member that the rule listens to abstained.
 * @example aggregate({ rule: 'neyman', correlation: 0.3 }, [0.8, 0.65, 0.5]) // 0.7054
 */
export function aggregate(
  spec: Aggregation,
  forecasts: readonly (number | MemberForecast)[],
  memberCount = forecasts.length,
): number | null {
  if (memberCount === 0) throw new InputError('There are no probabilities to aggregate.');
  const members = forecasts.map((entry, member) =>
    isRecord(entry) ? entry : { member, probability: entry },
  ) as MemberForecast[];
  const wrong = members.find(({ probability }) => !isProbability(probability));
  if (wrong) throw new InputError(`Member ${wrong.member} gave ${wrong.probability}; a probability is from 0 to 1.`);
  if (members.length === 0) return null;
  if (typeof spec === 'function') {
    const result: unknown = spec(probabilitiesOf(members));
    if (isProbability(result)) return result;
    const shown = typeof result === 'string' ? JSON.stringify(result) : String(result);
    throw new InputError(`The aggregation function returned ${shown}; make it return a number from 0 to 1.`);
  }
  const rule = fitted(bind(spec, 'aggregation'), memberCount, 'aggregation');
  const result = rule.combine(members, rule.options);
  return result === null ? null : clamp(result, 0, 1);
}
