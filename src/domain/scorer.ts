import type { AnswerValue } from './answer.ts';
import { sha256 } from './hash.ts';
import { canonicalJson } from './json.ts';
import type { AnswerOf } from './pipeline.ts';
import { type Outcome, type Question, type QuestionOf, questionHash, type ScenarioKind } from './question.ts';
import type { Trial } from './trial.ts';

/** All that a scorer sees. Nothing in it tells which configuration answered. */
export interface ScorerInput<Kind extends ScenarioKind = 'text'> {
  question: QuestionOf<Kind>;
  answer: AnswerOf<Kind>;
  /** Undefined for a text question that has no reference. */
  outcome: Outcome | undefined;
  /** The same three as text, under autoevals' names. A scorer that reads `expected` is tried on each accepted answer. */
  input: string;
  output: string;
  expected?: string;
}

export type ScorerResult = number | boolean | { score: number | boolean | null; reason?: string | undefined };

export type ScorerFunction<Kind extends ScenarioKind = 'text'> = (
  input: ScorerInput<Kind>,
) => ScorerResult | Promise<ScorerResult>;

export interface Scorer<Kind extends ScenarioKind = 'text'> {
  run: ScorerFunction<Kind>;
  /** True by default. */
  higherIsBetter?: boolean | undefined;
}

/** To the engine a scorer is a stage, of this name. */
export const scorerStage = (scorer: string): string => `scorer:${scorer}`;

/** One scorer's trial on one answer. Its own answer is the score, and its rationale the reason. */
export interface Judgement {
  scorer: string;
  subject: string;
  trial: Trial;
}

/** What a scorer, or a table, says of one answer. */
export interface Mark {
  /** Null where the scorer failed; `reason` then says how. */
  score: number | null;
  reason: string | null;
  /** It would have to be run live. */
  stale?: boolean;
  byModel?: boolean;
}

/** People's scores for one scorer. */
export interface Labels {
  /** By question, and then by `answerId`. */
  byAnswer: Record<string, Record<string, number>>;
  /** By question, and then by configuration. */
  byConfig: Record<string, Record<string, number>>;
}

/** A hash of what a scorer is shown. Configurations and repeats that agree on it share one judgement. */
export function subjectOf(question: Question, answer: AnswerValue): string {
  return sha256(canonicalJson([questionHash(question), question.outcome, answer]));
}

/** Ties a label to an answer, whatever a spreadsheet does to its text. Null is a failure or an abstention. */
export function answerId(question: string, answer: AnswerValue | null): string {
  const plain = typeof answer === 'string' ? answer.normalize().trim().replace(/\s+/g, ' ') : answer;
  return `a${sha256(canonicalJson([question, plain])).slice(0, 11)}`;
}

/** A scorer that catches a refused or failed request and returns a score even so has still failed. */
const SPOILING = ['stale', 'miss', 'escape', 'starved'];

export function markOf({ answer, rationale, reason, problems, tally: { modelCalls } }: Trial): Mark {
  const byModel = modelCalls.live + modelCalls.replayed + modelCalls.stale > 0;
  const problem = problems.find(({ kind }) => SPOILING.includes(kind));
  if (problem) return { score: null, reason: problem.message, byModel, stale: modelCalls.stale > 0 };
  const score = typeof answer === 'object' && answer !== null && 'answer' in answer ? answer.answer : null;
  if (typeof score === 'number') return { score, reason: rationale, byModel };
  return { score: null, reason: reason?.replace(/^The stage "[^"]*" (threw: )?/, '') ?? null, byModel };
}

/** A run has one judgement for each. */
export const judgementKey = ({ scorer, subject }: Judgement): string => subject + scorer;
