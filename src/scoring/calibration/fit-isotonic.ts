import { isotonicSteps } from '../isotonic.ts';
import { levelsOf } from '../levels.ts';
import type { Fit, Observation } from './fitter.ts';

/** The isotonic steps, to be joined by straight lines and held level beyond their ends. */
export function fitIsotonic(training: readonly Observation[]): Fit {
  const steps = isotonicSteps(
    levelsOf(
      training.map((row) => row.probability),
      training.map((row) => row.outcome),
    ),
  );
  const points = steps.flatMap(({ low, high, observedRate }) =>
    (low === high ? [low] : [low, high]).map((forecast): [number, number] => [forecast, observedRate]),
  );
  return { fixed: { method: 'isotonic', points }, atBoundary: false };
}
