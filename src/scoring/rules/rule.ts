import * as z from 'zod';
import { InputError } from '../../domain/errors.ts';
import { knownKeys } from '../../domain/validate.ts';
import { sum } from '../moments.ts';

/** A member that gave a probability. Those that abstained are left out, so `member` may skip numbers. */
export interface MemberForecast {
  member: number;
  probability: number;
  confidence?: number | null;
}

interface Behaviour<Options> {
  /** Null where no member that the rule listens to gave a probability. Absent from a rule for other kinds. */
  combine?(members: readonly MemberForecast[], options: Options): number | null;
  /** What is wrong with these options for an ensemble of this size. */
  fault?(options: Options, memberCount: number): string | undefined;
}

export interface Rule<Name extends string, Shape extends z.ZodRawShape>
  extends Behaviour<z.output<z.ZodObject<Shape>>> {
  name: Name;
  schema: z.ZodObject<Shape & { rule: z.ZodLiteral<Name> }, z.core.$strict>;
}

export function defineRule<const Name extends string, Shape extends z.ZodRawShape>(
  name: Name,
  options: Shape,
  behaviour: Behaviour<z.output<z.ZodObject<Shape>>>,
): Rule<Name, Shape> {
  return { name, schema: knownKeys({ rule: z.literal(name), ...options }), ...behaviour };
}

export const probabilitiesOf = (members: readonly MemberForecast[]): number[] =>
  members.map((member) => member.probability);

export const baseRateOption = z.number().gt(0).lt(1).default(0.5);

export const weightsOption = z
  .array(z.number().min(0))
  .refine((weights) => sum(weights) > 0, 'at least one weight must be above 0');

export function weightsFault(weights: readonly number[] | undefined, memberCount: number): string | undefined {
  if (!weights || weights.length === memberCount) return undefined;
  return `it has ${weights.length} weights for ${memberCount} members. Give one weight for each member.`;
}

/** The weighted mean, and the number of equal members that the weights amount to. Null where they sum to 0. */
export function weigh(
  members: readonly MemberForecast[],
  weightOf: (member: MemberForecast) => number | undefined,
): { mean: number; effective: number } | null {
  const weighted = members.map((member) => {
    const weight = weightOf(member);
    if (weight === undefined) throw new InputError(`Member ${member.member} has no weight. Give one for each member.`);
    return { weight, probability: member.probability };
  });
  const total = sum(weighted.map(({ weight }) => weight));
  if (total === 0) return null;
  return {
    mean: sum(weighted.map(({ weight, probability }) => weight * probability)) / total,
    effective: total ** 2 / sum(weighted.map(({ weight }) => weight ** 2)),
  };
}
