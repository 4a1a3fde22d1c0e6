import * as z from 'zod';

/** `as-live`: each side got the provider's own answer to each of its requests, at comparable times. */
export const scopeSchema = z.enum(['as-live', 'same-documents']);

/** What the recording can say of a comparison, and what it cannot. */
export const supportSchema = z.object({
  /** Why the scope is not `as-live`: a side was served from the pool, a fixed set or nothing, or searched later. */
  limit: z.enum(['pool', 'fixed', 'none', 'later']).nullable(),
  /** An estimate, for each side, of the share of its searches that the recording holds or holds a rewording of. */
  coverage: z.object({ baseline: z.number(), candidate: z.number() }),
  /** The questions on which live results could differ from what was served, the most doubtful first. */
  questions: z.array(z.string()),
  /**
   * Why live results could overturn the verdict, which is then withheld: the searches differ, the web has moved, or a
   * lead is so small that their wording could explain it.
   */
  doubt: z.enum(['searches', 'time', 'wording']).nullable(),
  /** Whether `replay --top-up` would settle it. It never searches for a question that has resolved. */
  canTopUp: z.boolean(),
  /** The widest gap between the sides' evidence for one question, where that is over an hour. */
  hoursApart: z.number(),
  /** Of the recorded searches that a top-up asked again: the results gone, and the searches that hold newer text. */
  drift: z.object({ searches: z.number(), moved: z.number(), later: z.number() }).nullable(),
});
export type Support = z.infer<typeof supportSchema>;
