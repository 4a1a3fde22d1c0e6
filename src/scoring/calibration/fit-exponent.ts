import { InputError } from '../../domain/errors.ts';
import { clamp, logit, sigmoid } from '../log-odds.ts';
import type { Fitter, Observation } from './fitter.ts';

/** The summed Brier loss at one exponent, with its first two derivatives. */
interface Node {
  exponent: number;
  loss: number;
  slope: number;
  curvature: number;
}

export const DEFAULT_RANGE: [number, number] = [0.5, 3];
/** Nodes 2% apart let a cubic place the minimum between them to about 1e-8. */
const LOG_SPACING = 0.02;
const MOST_STEPS = 100_000;
/** A spread of losses, relative to their size, that is only rounding. */
const FLAT = 1e-14;

export function exponentsToTry([low, high]: [number, number], step: number | undefined): number[] {
  if (step === undefined) {
    const gaps = Math.ceil(Math.log(high / low) / LOG_SPACING);
    return Array.from({ length: gaps + 1 }, (_, i) => (i === gaps ? high : low * (high / low) ** (i / gaps)));
  }
  const gaps = Math.floor((high - low) / step + 1e-9);
  if (gaps > MOST_STEPS) throw new InputError('calibration.step: too fine. Leave it out to fit the exponent exactly.');
  return Array.from({ length: gaps + 1 }, (_, i) => Number((low + i * step).toPrecision(12)));
}

function withObservations(nodes: readonly Node[], observations: readonly Observation[], sign: 1 | -1): Node[] {
  const result = nodes.map((node) => ({ ...node }));
  for (const { probability, outcome } of observations) {
    const x = logit(probability);
    for (const node of result) {
      const p = sigmoid(node.exponent * x);
      const rise = p * (1 - p) * x;
      node.loss += sign * (p - outcome) ** 2;
      node.slope += sign * 2 * (p - outcome) * rise;
      node.curvature += sign * 2 * rise * (rise + (p - outcome) * (1 - 2 * p) * x);
    }
  }
  return result;
}

/** Where the slope, as a Hermite cubic between two nodes, crosses zero. */
function minimumBetween(left: Node, right: Node): number {
  const width = right.exponent - left.exponent;
  let [low, high] = [0, 1];
  while (high - low > 1e-12) {
    const t = (low + high) / 2;
    const slope =
      (1 - t) ** 2 * ((1 + 2 * t) * left.slope + t * width * left.curvature) +
      t ** 2 * ((3 - 2 * t) * right.slope - (1 - t) * width * right.curvature);
    if (slope < 0) low = t;
    else high = t;
  }
  return left.exponent + low * width;
}

function lowest(nodes: readonly Node[], refine: boolean): number | undefined {
  const best = nodes.reduce((a, b) => (b.loss < a.loss ? b : a));
  if (nodes.length > 1 && nodes.every((node) => node.loss - best.loss <= FLAT * best.loss)) return undefined;
  const neighbour = nodes[nodes.indexOf(best) + (best.slope < 0 ? 1 : -1)];
  if (!refine || !neighbour || neighbour.slope * best.slope >= 0) return best.exponent;
  return best.slope < 0 ? minimumBetween(best, neighbour) : minimumBetween(neighbour, best);
}

/**
 * Finds the exponent with the lowest Brier score. The loss is summed once over a grid and each fold subtracts only its
 * own rows, so leave-one-out costs about as much as two fits. The whole grid is searched, as there may be two minima.
 */
export function exponentFitter(
  all: readonly Observation[],
  { range = DEFAULT_RANGE, step }: { range?: [number, number] | undefined; step?: number | undefined },
): Fitter {
  const exponents = exponentsToTry(range, step);
  const totals = withObservations(
    exponents.map((exponent) => ({ exponent, loss: 0, slope: 0, curvature: 0 })),
    all,
    1,
  );
  return (heldOut) => {
    // Forecasts of 0.5 say nothing about the exponent, which then stays as near 1 as it can.
    const exponent = lowest(withObservations(totals, heldOut, -1), step === undefined) ?? clamp(1, ...range);
    return {
      fixed: { method: 'exponent', exponent },
      atBoundary: exponent === exponents[0] || exponent === exponents.at(-1),
    };
  };
}
