import { logit, sigmoid } from '../log-odds.ts';
import type { Fit, Observation } from './fitter.ts';

type Point = { x: number; target: number };
type Line = { slope: number; intercept: number };

const MOST_STEPS = 100;
const CONVERGED = 1e-10;
/** Keeps Newton's step finite when every forecast is the same. It does not move the optimum. */
const DAMPING = 1e-9;

function logLoss(points: readonly Point[], { slope, intercept }: Line): number {
  let loss = 0;
  for (const { x, target } of points) {
    const z = slope * x + intercept;
    loss += Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - target * z;
  }
  return loss;
}

function newtonStep(points: readonly Point[], { slope, intercept }: Line): Line {
  let [bySlope, byIntercept, xx, x1, ones] = [0, 0, DAMPING * points.length, 0, DAMPING * points.length];
  for (const { x, target } of points) {
    const p = sigmoid(slope * x + intercept);
    const weight = p * (1 - p);
    bySlope += (target - p) * x;
    byIntercept += target - p;
    xx += weight * x * x;
    x1 += weight * x;
    ones += weight;
  }
  const determinant = xx * ones - x1 * x1;
  return {
    slope: (ones * bySlope - x1 * byIntercept) / determinant,
    intercept: (xx * byIntercept - x1 * bySlope) / determinant,
  };
}

function maximumLikelihood(points: readonly Point[]): Line {
  let line: Line = { slope: 0, intercept: 0 };
  let loss = logLoss(points, line);
  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const step = newtonStep(points, line);
    const size = Math.abs(step.slope) + Math.abs(step.intercept);
    const before = loss;
    for (let scale = 1; loss === before && scale * size > CONVERGED; scale /= 2) {
      const next = { slope: line.slope + scale * step.slope, intercept: line.intercept + scale * step.intercept };
      const nextLoss = logLoss(points, next);
      if (nextLoss < loss) [line, loss] = [next, nextLoss];
    }
    if (loss === before) break;
  }
  return line;
}

/** True where a threshold on the forecast tells the outcomes apart, so that the likelihood has no maximum. */
function separable(points: readonly Point[]): boolean {
  const extent = (target: number): { low: number; high: number } => {
    const xs = points.filter((point) => point.target === target).map((point) => point.x);
    return { low: xs.reduce((a, b) => Math.min(a, b), Infinity), high: xs.reduce((a, b) => Math.max(a, b), -Infinity) };
  };
  const [no, yes] = [extent(0), extent(1)];
  return no.high <= yes.low || yes.high <= no.low;
}

/** Logistic regression of the outcome on the forecast's log-odds. Separable outcomes get Platt's smoothed targets. */
export function fitPlatt(training: readonly Observation[]): Fit {
  const points = training.map(({ probability, outcome }) => ({ x: logit(probability), target: outcome }));
  const atBoundary = separable(points);
  if (atBoundary) {
    const yes = points.filter((point) => point.target === 1).length;
    for (const point of points)
      point.target = point.target === 1 ? (yes + 1) / (yes + 2) : 1 / (points.length - yes + 2);
  }
  return { fixed: { method: 'platt', ...maximumLikelihood(points) }, atBoundary };
}
