import type { FixedCalibration } from './spec.ts';

export interface Observation {
  probability: number;
  outcome: number;
}

export interface Fit {
  fixed: FixedCalibration;
  /** The data wanted a value beyond what the method can give. */
  atBoundary: boolean;
}

/** Fits to all of its observations but the given ones. */
export type Fitter = (heldOut: readonly Observation[]) => Fit;

/** A fitter that starts afresh for each fold. */
export function refitting(all: readonly Observation[], fit: (training: readonly Observation[]) => Fit): Fitter {
  return (heldOut) => {
    const excluded = new Set(heldOut);
    return fit(all.filter((observation) => !excluded.has(observation)));
  };
}
