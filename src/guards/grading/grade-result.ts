import type { GradeGate } from './grade-gate.ts';
import type { TableGrade } from './grade-table.ts';
import type { TrafficGrade } from './grade-traffic.ts';
import type { Agreement } from './kappa.ts';
import type { OverrideEstimate } from './overrides.ts';

export interface Grade extends TableGrade {
  schemaVersion: 1;
  table: string | null;
  /** Between the labels and each other labeller's column. */
  labellers: Agreement[];
  overrides: OverrideEstimate[] | null;
  recording: TrafficGrade | null;
  gate: GradeGate | null;
}
