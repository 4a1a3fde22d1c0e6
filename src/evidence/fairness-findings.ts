import * as z from 'zod';

const count = z.number().int().min(0);

/** Whether the sides of a comparison were served evidence in the same way. */
export const fairnessSchema = z.object({
  configs: z.array(
    z.object({
      name: z.string(),
      searches: count,
      /** Searches that got the provider's own answer, live or replayed. */
      recorded: count,
      /** Searches that got the pool, ranked by us. The rest were fixed, empty, refused or missed. */
      ranked: count,
      /** Distinct documents that it was served, as a mean over questions; null for a run that is not stored. */
      documentsPerQuestion: z.number().nullable(),
    }),
  ),
  pairs: z.array(
    z.object({
      baseline: z.string(),
      candidate: z.string(),
      /** Documents that both read over those that either read, as a mean over questions; null when neither read any. */
      overlap: z.number().nullable(),
      /** The side that had the provider's own answers where the other had the pool. */
      homeAdvantage: z.string().nullable(),
    }),
  ),
});

export type Fairness = z.infer<typeof fairnessSchema>;
