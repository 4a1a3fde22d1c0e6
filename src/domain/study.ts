import type { Json, JsonObject } from './json.ts';
import type { Price } from './provider.ts';
import type { ScenarioKind } from './question.ts';
import type { Labels } from './scorer.ts';

export const EVIDENCE_MODES = ['exact', 'pool', 'ranked', 'fixed', 'none'] as const;
export type EvidenceMode = (typeof EVIDENCE_MODES)[number];

/** Everything that can differ between two configurations, as plain data. A function is held as its source text. */
export interface Factors {
  model: string | string[];
  prompt: string;
  params: JsonObject;
  members: number;
  /** `{ rule, ...options }`; a user's function is `{ rule: 'function', source }`. */
  aggregation: JsonObject;
  /** The stages that run, in order, each with what the configuration sets for it. */
  stages: { name: string; model?: string; prompt?: string; params?: JsonObject }[];
  calibration: JsonObject | null;
  evidence: EvidenceMode;
  guards: Json;
}

export const FAILURE_POLICIES = ['invalid', 'half', 'worst', 'drop'] as const;
export type FailurePolicy = (typeof FAILURE_POLICIES)[number];

export const CLOCKS = ['real', 'recorded', 'asOf'] as const;

export interface Gate {
  /** One of the kind's metrics, or a scorer's name. */
  metric: string;
  /** For `metric`; absent means that metric's default. */
  margin?: number;
  /** Configurations that `check` also holds against the baseline. */
  candidates: string[];
  failOn: 'margin' | 'worse' | 'change';
  /** Verdicts hold however often one looks. By default, in a cumulative study. */
  sequential?: boolean;
}

/** What a scenario says about judging its runs. Stored with each run, so that the recording alone is enough. */
export interface Study {
  /** The scenario's path, relative to the recording. */
  scenario: string | null;
  /** In the scenario's order: the first is the baseline. */
  configs: string[];
  /** Each configuration's own evidence mode, which `--evidence` overrides. Absent from the oldest runs. */
  modes?: Record<string, EvidenceMode>;
  /** Absent from runs of format 1, whose requests were answered by older rules. */
  format?: 2;
  /** Absent for yes or no. */
  kind?: ScenarioKind;
  /** The scenario's own metrics, by name. Their scores come with each side's forecasts. */
  scorers?: Record<string, { higherIsBetter: boolean; labels?: Labels }>;
  gate: Gate;
  /** What a failed forecast does: spoil the comparison, score as no opinion, score as the worst answer, or leave both sides. */
  onFailure: FailurePolicy;
  /** By model name. */
  prices: Record<string, Price>;
  /** Each model's knowledge cutoff, as an ISO date. */
  cutoffs: Record<string, string>;
  /** What happens to documents dated after a question's `asOf`. */
  leakage: 'flag' | 'drop';
  /** Absent for the real clock. */
  clock?: (typeof CLOCKS)[number];
  /** Absent unless trials were isolated. */
  isolate?: true;
  allowProviderSearch: boolean;
  /** The evidence or the model is made up, and every report must say so. */
  simulated: boolean;
  /** Questions are added day by day, and a run stands for the earlier days' too. */
  cumulative?: boolean;
  /** The field of the questions that holds someone else's forecasts. */
  reference?: string;
}

export const DEFAULT_STUDY: Study = {
  scenario: null,
  configs: [],
  gate: { metric: 'brier', candidates: [], failOn: 'margin' },
  onFailure: 'invalid',
  prices: {},
  cutoffs: {},
  leakage: 'flag',
  allowProviderSearch: false,
  simulated: false,
};
