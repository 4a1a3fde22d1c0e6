import { InputError } from '../../domain/errors.ts';
import type { Factors } from '../../domain/study.ts';
import { changedFactors } from '../../history/changed-factors.ts';
import type { ResolvedConfig } from '../../scenario/resolve-configs.ts';
import { aggregationFault } from '../../scoring/aggregation.ts';
import { factorsIn } from '../../scoring/shapley.ts';

type Factor = keyof Factors;

/**
 * The changed factors, in groups that can each be changed alone. A list of models, or a rule's weights, fits only one
 * number of members, and so changes together with it.
 */
function separableGroups(from: ResolvedConfig, to: ResolvedConfig): Factor[][] {
  const changed = changedFactors(from.factors, to.factors);
  const crossings = [
    { ...from, members: to.factors.members },
    { ...to, members: from.factors.members },
  ];
  const tiedToMembers: Partial<Record<Factor, boolean>> = {
    model: crossings.some(({ factors: { model }, members }) => Array.isArray(model) && model.length !== members),
    members: true,
    aggregation: crossings.some(({ aggregation, members }) => aggregationFault(aggregation, members) !== undefined),
  };
  const tied = changed.filter((factor) => tiedToMembers[factor]);
  return changed.flatMap((factor) => (!tied.includes(factor) ? [[factor]] : factor === tied[0] ? [tied] : []));
}

function mix(from: ResolvedConfig, to: ResolvedConfig, taken: Factor[]): ResolvedConfig {
  const sideOf = (factor: Factor): ResolvedConfig => (taken.includes(factor) ? to : from);
  return {
    name: `${from.name} with ${to.name}'s ${taken.join(', ')}`,
    factors: { ...from.factors, ...Object.fromEntries(taken.map((factor) => [factor, to.factors[factor]])) },
    aggregation: sideOf('aggregation').aggregation,
    guards: sideOf('guards').guards,
  };
}

/** Every way to take some factors from `to` and the rest from `from`, in the order that `attributeRuns` reads. */
export function combinationsOf(
  from: ResolvedConfig,
  to: ResolvedConfig,
): { factors: string[]; configs: ResolvedConfig[] } {
  const groups = separableGroups(from, to);
  if (groups.length === 0) {
    throw new InputError(
      `No factor differs between "${from.name}" and "${to.name}", so there is nothing to attribute.`,
    );
  }
  const between = Array.from({ length: 2 ** groups.length - 2 }, (_, i) =>
    mix(
      from,
      to,
      factorsIn(i + 1, groups.length).flatMap((group) => groups[group] ?? []),
    ),
  );
  return { factors: groups.map((group) => group.join('+')), configs: [from, ...between, to] };
}
