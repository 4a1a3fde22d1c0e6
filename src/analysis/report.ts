import * as z from 'zod';
import type { Reproduction } from '../domain/progress.ts';
import type { ResultStatus } from '../domain/trial.ts';
import { fairnessSchema } from '../evidence/fairness-findings.ts';
import { leakageSchema } from '../evidence/leakage-findings.ts';
import { guardFindingsSchema } from '../guards/findings.ts';
import { attributionSchema } from './attribution/attribution.ts';
import { comparisonSchema } from './comparison.ts';
import { diagnosticsSchema } from './diagnostics/diagnostics.ts';
import { gateResultSchema } from './gate/gate-result.ts';

const stepSchema = z.object({ why: z.string(), command: z.string() });
export type Step = z.infer<typeof stepSchema>;

/** A comparison, with what only the recording knows. Its JSON Schema is published as schemas/report.schema.json. */
export const reportSchema = comparisonSchema.extend({
  /** Null for `score`. The path is relative to the folder that the command ran in, like those in the commands. */
  recording: z.object({ path: z.string(), evidenceDigest: z.string() }).nullable(),
  /** The command that gives this result again. */
  reproduce: z.string().nullable(),
  /** The most useful commands to run next. */
  next: z.array(stepSchema),
  /** For each invalid run, the questions on which a trial met a problem, such as a miss that the pipeline caught. */
  problems: z.array(z.object({ config: z.string(), questions: z.array(z.string()) })),
  fairness: fairnessSchema.optional(),
  leakage: leakageSchema.optional(),
  guards: guardFindingsSchema.optional(),
  diagnostics: diagnosticsSchema.optional(),
  attribution: attributionSchema.optional(),
  gate: gateResultSchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;

export interface Today {
  questions: number;
  /** Those that were forecast on an earlier day too. */
  again: number;
  /** What this command sent live, over all configurations. */
  evidenceRequests: number;
  modelCalls: number;
  /** The first configuration's, calibrated, under the ids that the list gave. Only an `ok` one has an answer. */
  forecasts: { question: string; config: string; status: ResultStatus; probability: number | null; answer: unknown }[];
}

export type StudyTotals = Record<'questions' | 'occasions' | 'days' | 'searches' | 'modelCalls', number>;

export interface RecordReport extends Report {
  reproduction: Reproduction;
  /** These two are given for a cumulative study. */
  today?: Today;
  totals?: StudyTotals;
}
