import * as z from 'zod';
import { higherIsBetterSchema, intervalSchema, metricSchema } from '../comparison.ts';
import { scopeSchema } from '../scope/scope.ts';

const figure = z.number().nullable();
const estimate = { share: figure, interval: intervalSchema.nullable(), p: figure };

/** A difference (`to` minus `from`) split among the factors that changed. Figures are null unless `trusted`. */
export const attributionSchema = z.object({
  schemaVersion: z.literal(1),
  trusted: z.boolean(),
  simulated: z.boolean(),
  from: z.string(),
  to: z.string(),
  metric: metricSchema,
  higherIsBetter: higherIsBetterSchema,
  questions: z.number(),
  difference: figure,
  interval: intervalSchema.nullable(),
  /** Shapley shares, which sum to the difference. `alone` is the effect of changing only that factor. */
  factors: z.array(z.object({ factor: z.string(), ...estimate, alone: figure })),
  /** The difference less the sum of every `alone`. It is already spread over the shares. Null for one factor. */
  interaction: z.object(estimate).nullable(),
  /** With `--paths`: the same difference, split into what was found and what was made of it. */
  paths: z.array(z.object({ path: z.enum(['searching', 'reasoning']), ...estimate })).optional(),
  /** Of the comparison between `from` and `to`. */
  scope: scopeSchema.optional(),
  /** Every combination that was scored, by the factors that it takes from `to`. */
  combinations: z.array(z.object({ changed: z.array(z.string()), score: figure })),
  /** Over all combinations. */
  modelCalls: z.object({ live: z.number() }),
  /** Why it is not trusted. */
  reasons: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Attribution = z.infer<typeof attributionSchema>;
