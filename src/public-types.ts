// Inside, a metric is any name and an outcome is of any kind. Outside, both are those of yes-or-no questions unless a
// kind is named, as in `Report<'text'>` or `compare<'text'>(path)`, or a scenario object gives one.

import type * as comparison from './analysis/comparison.ts';
import type * as summary from './analysis/config-summary.ts';
import type * as gate from './analysis/gate/gate-result.ts';
import type * as report from './analysis/report.ts';
import * as attributing from './commands/attribute.ts';
import * as checking from './commands/check.ts';
import * as comparing from './commands/compare.ts';
import * as recording from './commands/record.ts';
import * as rendering from './commands/render-report.ts';
import * as replaying from './commands/replay.ts';
import * as resolving from './commands/resolve.ts';
import * as scoring from './commands/score.ts';
import type * as questions from './domain/question.ts';
import type { ScenarioKind } from './domain/question.ts';
import type { OutputFormat } from './report/formats.ts';
import type { Scenario } from './scenario/schema.ts';
import type { Metric } from './scoring/loss.ts';

type BinaryField<Parent, Key, Value> = Key extends 'metric'
  ? Metric
  : [questions.Outcome] extends [Value]
    ? Key extends 'outcome' | 'from' | 'to'
      ? 0 | 1 | null
      : Value
    : [Parent, Key] extends [{ step: string }, 'brier' | 'logScore']
      ? number
      : Binary<Value>;
/** A program may build a report of its own, or read one that it saved, without the fields that came with kinds. */
type Added<Value> =
  | 'scores'
  | 'kinds'
  | 'higherIsBetter'
  | (Value extends { loss: unknown } ? 'score' : never)
  | (Value extends { step: string } ? 'metric' : never);
type Narrowed<Value> = { [Key in keyof Value]: BinaryField<Value, Key, Value[Key]> };
type Binary<Value> = Value extends readonly unknown[]
  ? Narrowed<Value>
  : Value extends object
    ? string extends keyof Value
      ? Value
      : Omit<Narrowed<Value>, Added<Value>> & Partial<Pick<Narrowed<Value>, Added<Value> & keyof Value>>
    : Value;
type For<Kind extends ScenarioKind, Value> = [Kind] extends ['binary'] ? Binary<Value> : Value;

export type ConfigSummary<Kind extends ScenarioKind = 'binary'> = For<Kind, summary.ConfigSummary>;
export type Contrast<Kind extends ScenarioKind = 'binary'> = For<Kind, comparison.Contrast>;
export type Comparison<Kind extends ScenarioKind = 'binary'> = For<Kind, comparison.Comparison>;
export type GateResult<Kind extends ScenarioKind = 'binary'> = For<Kind, gate.GateResult>;
export type Report<Kind extends ScenarioKind = 'binary'> = For<Kind, report.Report>;
export type RecordReport<Kind extends ScenarioKind = 'binary'> = For<Kind, report.RecordReport>;
export type CheckReport<Kind extends ScenarioKind = 'binary'> = For<Kind, checking.CheckReport>;
export type AttributionResult<Kind extends ScenarioKind = 'binary'> = For<Kind, attributing.AttributionResult>;
export type Resolution<Kind extends ScenarioKind = 'binary'> = For<Kind, questions.Resolution>;

export interface Question<Kind extends ScenarioKind = 'binary'> extends questions.VisibleQuestion {
  outcome?: [Kind] extends ['binary'] ? 0 | 1 : questions.Outcome;
}

type Command<Own> = Own extends (source: never, ...rest: infer Rest) => Promise<infer Result>
  ? <Kind extends ScenarioKind = 'binary'>(
      scenario: string | Scenario<Kind>,
      ...rest: Rest
    ) => Promise<For<Kind, Result>>
  : never;
type TableCommand<Own> = Own extends (...words: infer Words) => Promise<infer Result>
  ? <Kind extends ScenarioKind = 'binary'>(...words: Words) => Promise<For<Kind, Result>>
  : never;

/** Runs configurations live, freezes their evidence, and proves that they reproduce. */
export const record = recording.record as Command<typeof recording.record>;
/** Runs configurations on the frozen evidence, and compares them. */
export const replay = replaying.replay as Command<typeof replaying.replay>;
/** Compares the stored runs of a scenario or a recording, and runs nothing. */
export const compare = comparing.compare as Command<typeof comparing.compare>;
/** Holds each configuration, offline, to its accepted run. */
export const check = checking.check as Command<typeof checking.check>;
/** Splits the difference between two configurations among the factors that changed. */
export const attribute = attributing.attribute as Command<typeof attributing.attribute>;
/** Scores and compares answers made elsewhere, from a file or from rows. */
export const score = scoring.score as TableCommand<typeof scoring.score>;
/** Adds or corrects outcomes, from a file or from rows of `{ question_id, outcome, note? }`. */
export const resolve = resolving.resolve as TableCommand<typeof resolving.resolve>;
/** A report as HTML, Markdown, JSON, CSV or JUnit XML. */
export const renderReport = rendering.renderReport as (
  report: Report | Report<'mixed'>,
  format: OutputFormat,
) => Promise<string>;
