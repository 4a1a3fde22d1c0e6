import * as z from 'zod';

const count = z.number().int().min(0);

/** Ways in which the answer may have reached a forecast. Documents are counted once for each question. */
export const leakageSchema = z.object({
  policy: z.enum(['flag', 'drop']),
  documents: count,
  undated: count,
  /** Documents dated after their question's `asOf`. */
  afterAsOf: count,
  /** The first few of those. */
  examples: z.array(z.object({ question: z.string(), url: z.string(), published: z.string(), asOf: z.string() })),
  /** Ids of the questions that have evidence captured after they resolved. */
  capturedAfterResolution: z.array(z.string()),
  /** Questions that escape the checks on resolution for want of its date. */
  withoutResolvesAt: count,
  configs: z.array(
    z.object({
      name: z.string(),
      /** Documents dated after `asOf` that it was served; null for a run that is not stored. */
      readAfterAsOf: count.nullable(),
      /** Questions forecast after they resolved by a model whose knowledge cutoff is unknown, or later than that. */
      hindsight: z.array(z.object({ model: z.string(), cutoff: z.string().nullable(), questions: count })),
    }),
  ),
  warnings: z.array(z.string()),
});

export type Leakage = z.infer<typeof leakageSchema>;
