import * as z from 'zod';
import { contrastSchema } from '../comparison.ts';

const gateCheckSchema = z.object({
  config: z.string(),
  /** Its own accepted run, or the baseline for one of `gate.candidates`. */
  against: z.enum(['accepted', 'baseline']),
  /** `fail` is exit 1; `stale` and `invalid` are exit 3. */
  status: z.enum(['pass', 'fail', 'stale', 'invalid']),
  /** What happened and what to do, as sentences. */
  message: z.string(),
  acceptedRun: z.number().nullable(),
  /** Questions whose forecast differs between the two sides. */
  changedQuestions: z.number(),
  /** Null where there was nothing to weigh: the run is stale, invalid, or just as it was accepted. */
  comparison: contrastSchema.nullable(),
});
export type GateCheck = z.infer<typeof gateCheckSchema>;

export const gateResultSchema = z.object({
  passed: z.boolean(),
  exitCode: z.literal([0, 1, 3]),
  failOn: z.enum(['margin', 'worse', 'change']),
  checks: z.array(gateCheckSchema),
});
export type GateResult = z.infer<typeof gateResultSchema>;
