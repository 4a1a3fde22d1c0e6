import type { Recording } from './recording.ts';

/**
 * The ids of one question's exchanges, in an order that does not depend on which trial ran first. The answers to one
 * request keep their own order.
 */
export function exportOrder({ sql }: Recording, question: string, { modelCalls }: { modelCalls: boolean }): number[] {
  const which = modelCalls ? '' : "AND sample = ''";
  return sql
    .statement(`SELECT id FROM exchanges WHERE question = ? ${which} ORDER BY sample, provider, query, key, id`)
    .pluck()
    .all(question) as number[];
}
