import type { Recording } from './recording.ts';

/**
 * The ids of one question's exchanges, in an order that does not depend on which trial ran first. The answers to one
 * request keep their own order. The samples of a `--fresh` that never finished are not in use, and are left out.
 */
export function exportOrder(
  { sql, runs }: Recording,
  question: string,
  { modelCalls }: { modelCalls: boolean },
): number[] {
  const which = modelCalls ? `AND CAST(sample AS INTEGER) <= ${runs.generation()}` : "AND kind <> 'model'";
  return sql
    .statement(`SELECT id FROM exchanges WHERE question = ? ${which} ORDER BY sample, provider, query, key, id`)
    .pluck()
    .all(question) as number[];
}
