import * as z from 'zod';
import { knownKeys } from '../domain/validate.ts';
import { policySchema } from './policies/index.ts';
import { modeSchema } from './policy.ts';
import { scannerSchema } from './scanners/index.ts';

export const guardListsSchema = knownKeys({
  /** For every guard that sets none of its own. The default is `enforce`. */
  mode: modeSchema.optional(),
  /** Checked in order before a request or a wrapped tool runs. */
  policies: z.array(policySchema).optional(),
  /** Run in order on the documents that come back. */
  scanners: z.array(scannerSchema).optional(),
});

/** The `guards` key of a scenario or a configuration. `false` turns off the scenario's default. */
export const guardsSchema = z.union(
  [z.custom<false>((value) => value === false).meta({ const: false }), guardListsSchema],
  'expected { mode, policies, scanners }, or false',
);

export type Guards = z.input<typeof guardListsSchema>;
export type GuardsSpec = z.output<typeof guardsSchema>;
