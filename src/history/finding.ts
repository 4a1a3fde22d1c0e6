import * as z from 'zod';

const PROBLEMS = [
  'miss',
  'stale',
  'escape',
  'starved',
  'provider-search',
  'guard-failed',
  'diverged',
  'shared-state',
  'not-run',
  'upstream-error',
  'unreadable',
  'unobserved',
] as const;

/** These say that a stored run is not what executing the scenario would give now. */
export const OUTDATED = [
  'settings-changed',
  'code-changed',
  'older-samples',
  'evidence-added',
  'topped-up',
  'fields-added',
  'questions-uncovered',
] as const;

/** One reason to doubt a run. */
export const findingSchema = z.object({
  code: z.enum([
    ...PROBLEMS,
    ...OUTDATED,
    'unfinished',
    'no-forecasts',
    'failed',
    'trial-not-stored',
    'question-changed',
    'shard',
    'sample',
    'earlier-code',
  ]),
  /** It leaves the run without scores; otherwise it is a warning. */
  invalid: z.boolean(),
  /** How many trials, forecasts or questions it concerns. */
  count: z.number(),
  questions: z.array(z.string()),
  /** The first few different messages, or the names of the settings that changed. */
  details: z.array(z.string()),
  /** How many more different messages there are. */
  more: z.number(),
});
export type Finding = z.infer<typeof findingSchema>;

export function finding(code: Finding['code'], invalid: boolean, fields: Partial<Finding> = {}): Finding {
  return { code, invalid, count: fields.questions?.length ?? 1, questions: [], details: [], more: 0, ...fields };
}
