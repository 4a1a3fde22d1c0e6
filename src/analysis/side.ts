import type { AnswerValue } from '../domain/answer.ts';
import type { JsonObject } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import type { Forecast } from '../domain/run.ts';
import type { Mark } from '../domain/scorer.ts';
import type { EvidenceGap } from '../history/evidence-gap.ts';

export type SideForecast = Pick<Forecast, 'question' | 'repeat' | 'status' | 'answer'>;

/** One answer of a side. `answer` is calibrated, or what stands in for an abstention or a failure. */
export interface GivenAnswer {
  question: Question;
  repeat: number;
  answer: AnswerValue | null;
}

/** Scores that a side's kind does not work out itself. */
export interface Scoring {
  scorers: Record<string, { higherIsBetter: boolean }>;
  /** The comparison's. A side that lacks one of its scores is invalid. */
  metric: string;
  /** Undefined where the scorer has not seen this answer. */
  markOf(scorer: string, given: GivenAnswer): Mark | undefined;
  labelOf(scorer: string, given: GivenAnswer): number | undefined;
  /** Whether every answer to this question was meant to be labelled. */
  isSampled?(scorer: string, question: Question): boolean;
}

/** One side of a comparison, whether it comes from a run or from a table. */
export interface Side {
  name: string;
  forecasts: readonly SideForecast[];
  calibration: JsonObject | null;
  scoring?: Scoring | undefined;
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
