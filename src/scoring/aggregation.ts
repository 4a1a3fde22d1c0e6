import * as z from 'zod';
import { InputError } from '../domain/errors.ts';
import { isRecord, type JsonObject } from '../domain/json.ts';
import { suggest } from '../domain/suggest.ts';
import { functionOf, oneOf, validate } from '../domain/validate.ts';
import { clamp } from './log-odds.ts';
import { confidenceWeightedRule } from './rules/confidence-weighted.ts';
import { extremizeRule } from './rules/extremize.ts';
import { geometricOddsRule, logPoolRule } from './rules/geometric-odds.ts';
import { meanRule } from './rules/mean.ts';
import { medianRule } from './rules/median.ts';
import { neymanRule } from './rules/neyman.ts';
import { neymanRoughgardenRule } from './rules/neyman-roughgarden.ts';
import { defineRule, type MemberForecast, probabilitiesOf } from './rules/rule.ts';
import { singleRule } from './rules/single.ts';
import { trimmedMeanRule } from './rules/trimmed-mean.ts';
import { weightedRule } from './rules/weighted.ts';
import { isProbability } from './sample.ts';
import { taggedUnion } from './tagged-union.ts';

const PLAIN_RULES = [
  meanRule,
  medianRule,
  trimmedMeanRule,
  geometricOddsRule,
  logPoolRule,
  weightedRule,
  confidenceWeightedRule,
  neymanRule,
  neymanRoughgardenRule,
  extremizeRule,
  singleRule,
  // These two have no meaning for a probability. Their kinds carry them out.
  defineRule('quantile-mean', {}, {}),
  defineRule('majority', {}, {}),
] as const;

const PLAIN_NAMES = PLAIN_RULES.map((rule) => rule.name);
const plainRule = z
  .union(
    [
      z.string().meta({ enum: PLAIN_NAMES }).pipe(oneOf('aggregation rule', PLAIN_NAMES)),
      taggedUnion(
        'rule',
        'aggregation rule',
        PLAIN_NAMES,
        PLAIN_RULES.map((rule) => rule.schema),
      ),
    ],
    "expected a rule's name or { rule, ...options }",
  )
  .optional();
const byKindRule = defineRule(
  'by-kind',
  { binary: plainRule, choice: plainRule, numeric: plainRule, text: plainRule },
  {},
);

const RULES = [...PLAIN_RULES, byKindRule] as const;
export const PROBABILITY_RULES: readonly string[] = RULES.flatMap(({ name, combine }) => (combine ? name : []));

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

interface ParsedRule {
  name: string;
  options: JsonObject;
  combine?(members: readonly MemberForecast[], options: JsonObject): number | null;
  fault?(options: JsonObject, memberCount: number): string | undefined;
}

/** A rule with its options, which suit the ensemble. */
export interface BoundRule {
  name: string;
  options: JsonObject;
  combine(members: readonly MemberForecast[]): number | null;
}

export type NamedRule = Exclude<Aggregation, AggregationFunction>;

/** Every forecast binds its rule, which is most often a bare name. */
const defaultsOf = new Map<NamedRule, z.output<typeof ruleSchema>>();

function parse(spec: NamedRule, place: string): ParsedRule {
  const options = defaultsOf.get(spec) ?? validate(ruleSchema, isRecord(spec) ? spec : { rule: spec }, place);
  if (typeof spec === 'string') defaultsOf.set(spec, Object.freeze(options));
  // The schema that accepted the options is the rule's own, which the compiler cannot follow through the list.
  return Object.assign({}, RULES[NAMES.indexOf(options.rule)], { options }) as unknown as ParsedRule;
}

/** The aggregation as plain data, with its defaults filled in, so that two spellings of one rule are equal. */
export function describeAggregation(spec: Aggregation): JsonObject {
  return typeof spec === 'function' ? { rule: 'function', source: String(spec) } : parse(spec, 'aggregation').options;
}

export function bindRule(spec: NamedRule, memberCount: number | undefined, place: string): BoundRule {
  const { name, options, combine, fault: faultOf } = parse(spec, place);
  const fault = memberCount !== undefined && faultOf?.(options, memberCount);
  if (fault) throw new InputError(`${place}: ${fault}`);
  return {
    name,
    options,
    combine(members) {
      if (!combine)
        throw new InputError(`${place}: "${name}" is no rule for probabilities. ${suggest(name, PROBABILITY_RULES)}`);
      const result = combine(members, options);
      return result === null ? null : clamp(result, 0, 1);
    },
  };
}

/** Why a valid rule does not suit an ensemble of this size, if it does not. */
export function aggregationFault(spec: Aggregation, memberCount: number): string | undefined {
  if (typeof spec === 'function') return undefined;
  const { name, options, fault } = parse(spec, 'aggregation');
  if (name !== 'by-kind') return fault?.(options, memberCount);
  const { rule: _, ...byKind } = options;
  return Object.values(byKind).flatMap((own) => (own && aggregationFault(own as NamedRule, memberCount)) || [])[0];
}

/** Throws unless the rule has its options and they suit an ensemble of this size, where that is known. */
export function checkAggregation(spec: Aggregation, memberCount: number | undefined, place = 'aggregation'): void {
  if (typeof spec !== 'function') bindRule(spec, memberCount, place);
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
  return bindRule(spec, memberCount, 'aggregation').combine(members);
}
