import type { JsonObject } from '../domain/json.ts';
import type { Forecast } from '../domain/run.ts';
import type { EvidenceGap } from './scope/evidence-gap.ts';

export interface SideForecast extends Pick<Forecast, 'question' | 'repeat' | 'status' | 'answer'> {
  /** By name, any scores that its kind does not work out itself. */
  scores?: Record<string, number>;
}

/** One side of a comparison, whether it comes from a run or from a table. */
export interface Side {
  name: string;
  forecasts: readonly SideForecast[];
  calibration: JsonObject | null;
  /** Why its forecasts cannot be believed; empty where they can. */
  reasons: string[];
  warnings: string[];
}

/** What is known about two sides beyond their forecasts. */
export interface Relation {
  changed: string[];
  /** Absent for forecasts that no recording stands behind. */
  evidence?: EvidenceGap | undefined;
  /** Why they cannot be compared; empty where they can. */
  reasons: string[];
  warnings: string[];
}
