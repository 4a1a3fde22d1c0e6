import * as z from 'zod';
import type { TrialGuard } from '../domain/guard.ts';
import type { Document } from '../domain/provider.ts';
import { validate } from '../domain/validate.ts';

/** A result of the user's own search, with any other fields. */
export interface Result {
  url: string;
  text: string;
  title?: string | null;
}

const resultsSchema = z.array(z.object({ url: z.string(), text: z.string(), title: z.string().nullish() }));

/** The user's own objects, less those that the guard withholds. */
export async function screenResults<Item extends Result>(
  guard: TrialGuard | undefined,
  results: Item[],
): Promise<Item[]> {
  const documents = validate(resultsSchema, results, 'the results to screen').map(
    ({ url, text, title = null }): Document => ({ url, text, title, published: null }),
  );
  const kept = new Set<Document | undefined>((await guard?.screen?.(documents)) ?? documents);
  return results.filter((_, index) => kept.has(documents[index]));
}
