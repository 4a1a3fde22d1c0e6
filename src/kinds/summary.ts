import * as z from 'zod';
import type { AnswerValue } from '../domain/answer.ts';
import type { Question } from '../domain/question.ts';

/** A resolved question, with its answer on each repeat. */
export interface AnsweredQuestion<Answer extends AnswerValue = AnswerValue> {
  question: Question;
  answers: readonly Answer[];
}

export const reliabilitySchema = z.array(
  z.object({
    bin: z.number(),
    low: z.number(),
    high: z.number(),
    count: z.number(),
    meanForecast: z.number(),
    observedRate: z.number(),
    /** 95% Wilson interval of the observed rate. */
    interval: z.tuple([z.number(), z.number()]),
  }),
);

const exponentFitSchema = z.object({
  /** As fixed, or as fitted to every question. */
  exponent: z.number(),
  /** How the scores were made: `fixed`, or out of sample as `leave-one-out` or `5-fold`. */
  validation: z.string(),
  logBefore: z.number(),
  /** Scored on the rows that it was fitted to, so flattering. Null when fixed. */
  logInSample: z.number().nullable(),
});
export type ExponentFit = z.infer<typeof exponentFitSchema>;

/** One configuration's result on the resolved questions of one kind. */
export const kindSummarySchema = z.object({
  questions: z.number(),
  scores: z.record(z.string(), z.number()),
  calibration: exponentFitSchema.optional(),
  /** Choice: each option taken as a yes-or-no forecast. First all together, as `option: null`, then those that many questions share. */
  reliability: z
    .array(z.object({ option: z.string().nullable(), ece: z.number(), bins: reliabilitySchema }))
    .optional(),
  /** Numeric: the share of outcomes in each tenth of the forecast distribution. Calibrated forecasts put 0.1 in each. */
  pit: z.array(z.number()).optional(),
  /** Numeric: how often the central interval of each level held the outcome, with a 95% Wilson interval. */
  intervalCoverage: z
    .array(z.object({ level: z.number(), observed: z.number(), interval: z.tuple([z.number(), z.number()]) }))
    .optional(),
});
export type KindSummary = z.infer<typeof kindSummarySchema>;
