import type { DocumentRef } from '../../domain/trial.ts';

/** Deals one trial's result lists out among another's `count` searches, in order, losing and repeating no document. */
function deal(lists: DocumentRef[][], count: number): DocumentRef[][] {
  if (lists.length === count) return lists;
  const all = lists.flat();
  const edge = (at: number): number => Math.ceil((at * all.length) / count);
  return Array.from({ length: count }, (_, at) => all.slice(edge(at), edge(at + 1)));
}

/** Answers a trial's searches with what another trial found, whatever they ask. */
export class BorrowedResults {
  readonly #waiting: { query: string; results: DocumentRef[] }[];

  /** `queries` are those that the trial asks when left to itself. */
  constructor(found: DocumentRef[][], queries: readonly string[]) {
    const results = deal(found, Math.max(1, queries.length));
    this.#waiting = results.map((results, at) => ({ query: queries[at] ?? '', results }));
  }

  /** By query where it can, since searches made at once arrive in any order. Once all is dealt, nothing is found. */
  take(query: string): DocumentRef[] {
    const own = this.#waiting.findIndex((waiting) => waiting.query === query);
    return this.#waiting.splice(Math.max(0, own), 1)[0]?.results ?? [];
  }
}
