import * as z from 'zod';
import { knownKeys } from '../../domain/validate.ts';
import { readPublished } from '../../providers/dates.ts';

export const hash = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 hash');
export const time = z
  .string()
  .transform((text) => readPublished(text, new Date()))
  .pipe(z.string('expected a date and time'));

/** The fields of `StatedFacts`, as both kinds of export write them. */
export const STATED_FACTS = {
  key: hash.optional(),
  sample: z.string().optional(),
  failure: knownKeys({
    cause: z.enum(['error', 'network', 'aborted']),
    message: z.string(),
    code: z.string().optional(),
    attempt: z.int().min(0),
  }).optional(),
  lookup: knownKeys({
    kind: z.enum(['search', 'fetch']),
    query: z.string().nullable(),
    documents: z.array(
      knownKeys({
        url: z.string().min(1),
        title: z.string().nullable(),
        text: z.string(),
        published: time.nullable(),
        page: z.string().optional(),
      }),
    ),
  }).optional(),
};
