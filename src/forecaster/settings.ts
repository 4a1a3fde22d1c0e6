import * as z from 'zod';
import { only, readOptions } from './options.ts';

const share = z.number().min(0).max(1);
const count = z.int().min(0);
const extraFields = z.record(z.string(), z.unknown()).default({});

/** One schema serves every stage, because a stage inherits its configuration's `params`. */
const settingsSchema = only({
  temperature: z.number().min(0).optional(),
  maxTokens: z.int().min(1).optional(),
  request: extraFields,
  fields: z.array(z.string()).default(['description', 'background', 'resolutionCriteria']),

  turns: count.default(5),
  results: z.int().min(1).default(5),
  search: extraFields,
  documentLength: z.int().min(1).default(2000),

  minEvidence: count.default(3),
  maxAgeDays: z.number().positive().nullable().default(90),
  withhold: z.enum(['late', 'late-or-undated', 'nothing']).default('late'),

  rounds: z.int().min(1).default(3),
  consensus: share.default(0.05),
  debateWeight: share.default(0.3),
  sides: only({ for: z.string().min(1).optional(), against: z.string().min(1).optional() }).default({}),
  sameModel: z.enum(['warn', 'refuse']).default('warn'),

  searches: count.default(3),
  supervisorWeight: only({ high: share.default(1), medium: share.default(0.4), low: share.default(0) }).prefault({}),
});

/** What a configuration, or one of its stages, may set under `params`. */
export type ForecasterParams = z.input<typeof settingsSchema>;
export type Settings = z.output<typeof settingsSchema>;

export function readSettings(params: unknown): Settings {
  return readOptions(settingsSchema, params, 'params');
}
