import { sha256 } from './hash.ts';
import { canonicalJson } from './json.ts';

export const KIND_NAMES = ['binary', 'choice', 'numeric', 'text'] as const;
export type KindName = (typeof KIND_NAMES)[number];

/** With `mixed`, each question names its own kind. */
export const SCENARIO_KINDS = [...KIND_NAMES, 'mixed'] as const;
export type ScenarioKind = (typeof SCENARIO_KINDS)[number];

/** 0 or 1; an option; a number, a date, `below` or `above`; or the accepted answers. */
export type Outcome = number | string | string[];

/** Of a numeric question: numbers, or ISO dates. */
export interface Range {
  min: number | string;
  max: number | string;
  /** The outcome may lie past this end. */
  openBelow: boolean;
  openAbove: boolean;
  /** Makes the range logarithmic in the distance from this value. */
  zeroPoint: number | string | null;
  /** The only values are min, min + step and so on: 1 for whole numbers. */
  step?: number;
}

/** Under a symbol, because a field named `kind` may be the user's own, and because no hash or pipeline should see it. */
export const KIND: unique symbol = Symbol('kind');

/** A question as a pipeline sees it: never with its outcome. Dates are ISO 8601. */
export interface VisibleQuestion {
  id: string;
  text: string;
  asOf?: string;
  resolvesAt?: string;
  /** Related questions share a cluster, and count as one in an interval. */
  cluster?: string;
  [field: string]: unknown;
}

interface KindFields {
  choice: { kind: 'choice'; options: string[] };
  numeric: { kind: 'numeric'; range: Range };
  text: { kind: 'text' };
  mixed: { kind?: 'binary' } | KindFields['choice' | 'numeric' | 'text'];
}

/** A visible question, with the fields that its kind adds. */
export type QuestionOf<Kind extends ScenarioKind> = Kind extends keyof KindFields
  ? VisibleQuestion & KindFields[Kind]
  : VisibleQuestion;

export interface Question extends VisibleQuestion {
  outcome?: Outcome;
  /** Absent for yes or no. */
  [KIND]?: KindName;
  /** In a cumulative study, the question that this forecasts again on a later day. */
  occasionOf?: string;
}

export function withKind<Asked extends VisibleQuestion>(question: Asked, kind: KindName | undefined): Asked {
  return kind === undefined || kind === 'binary' ? question : { ...question, [KIND]: kind };
}

/** The id that the user gave it, which the occasions of one question share. */
export const askedId = ({ id, occasionOf }: Question): string => occasionOf ?? id;

export function visibleQuestion({ outcome: _, [KIND]: __, occasionOf, ...visible }: Question): VisibleQuestion {
  return occasionOf === undefined ? visible : { ...visible, id: occasionOf };
}

/** The same for as long as the question asks the same thing. Its cluster and its date of resolution may be corrected. */
export function questionHash({ outcome, cluster, resolvesAt, ...asked }: Question): string {
  return sha256(canonicalJson(asked));
}

export interface Resolution {
  schemaVersion: 1;
  /** The questions whose outcome is now different; null is unresolved. */
  changes: { question: string; kind?: KindName; from: Outcome | null; to: Outcome | null; note: string | null }[];
  /** Rows that changed no outcome. */
  unchanged: number;
  /** Ids in the table that the recording lacks. */
  unknown: string[];
  /** Questions of the recording that still have no outcome. */
  unresolved: number;
  warnings: string[];
}
