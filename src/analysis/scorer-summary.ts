import * as z from 'zod';
import { kappa } from '../scoring/kappa.ts';
import { configSummarySchema } from './config-summary.ts';
import { labelledScores } from './judge-check.ts';
import type { ScoredQuestion, ScoredRun } from './scored-run.ts';
import type { Scoring } from './side.ts';

/** One scorer, over all configurations. Its calls and cost are no part of theirs; an answer that several gave is judged once. */
export const scorerSummarySchema = z
  .object({
    name: z.string(),
    higherIsBetter: z.boolean(),
    /** Answers that it failed on, and that it has yet to judge. */
    failed: z.number(),
    stale: z.number(),
    /** Answers with a person's label, and its agreement with them. */
    labelled: z.number(),
    kappa: z.number().nullable(),
  })
  .extend(configSummarySchema.pick({ modelCalls: true, models: true, tokens: true, cost: true }).shape);
export type ScorerSummary = z.infer<typeof scorerSummarySchema>;

export function summariseScorers(scoredRuns: readonly ScoredRun[], { scorers }: Scoring): ScorerSummary[] {
  const lines = scoredRuns.flatMap(({ lines }) => [...lines.values()]);
  return Object.entries(scorers).map(([name, { higherIsBetter }]) => {
    const lacking = lines.flatMap(({ marks }) => marks?.[name]?.marks ?? []).filter((mark) => mark?.score === null);
    const stale = lacking.filter((mark) => mark?.stale).length;
    const pairs = labelledScores(lines, name);
    return { name, higherIsBetter, failed: lacking.length - stale, stale, labelled: pairs.length, kappa: kappa(pairs) };
  });
}

/** By scorer, what it said of a side's answers: a line for each that differs. */
export function reasonsIn({ marks = {} }: ScoredQuestion): { reasons?: Record<string, string> } {
  const said = Object.entries(marks).flatMap(([name, own]) => {
    const reasons = [...new Set(own.marks.flatMap((mark) => (mark?.stale ? [] : mark?.reason || [])))];
    return reasons.length > 0 ? [[name, reasons.join('\n')]] : [];
  });
  return said.length > 0 ? { reasons: Object.fromEntries(said) } : {};
}
