import { type Filler, paddingDoubt } from '../evidence/padding.ts';
import { keyOf, type Searched, type Searcher } from './searches.ts';

/** How two runs worded one question's searches. */
export interface Wording {
  /** For each run: whether the pool answered a query that the other did not make. */
  strays: [boolean, boolean];
  /** Whether such a query differs in more than its filler. */
  isReworded: boolean;
  /** From 0 to 1: the doubt that filler on one side alone casts on it. */
  padding: number;
}

const telling = (side: Searcher[]): string[][] => side.flatMap(({ own, pooled }) => own.concat(pooled));
const verbatim = (side: Searcher[]): Searcher['verbatim'] => side.flatMap((searcher) => searcher.verbatim);

/** A side with no queries, as under `fixed`, has no wording to differ from. */
function hasOther(queries: string[][], others: string[][]): boolean {
  const known = new Set(others.map(keyOf));
  return known.size > 0 && queries.some((query) => !known.has(keyOf(query)));
}

function strays(side: Searcher[], other: Searcher[]): boolean {
  const pooled = verbatim(side).flatMap(({ words, isPooled }) => (isPooled ? [words] : []));
  return hasOther(
    pooled,
    verbatim(other).map(({ words }) => words),
  );
}

const rewords = (side: Searcher[], other: Searcher[]): boolean =>
  hasOther(
    side.flatMap(({ pooled }) => pooled),
    telling(other),
  );

function fillerOnlyIn(side: Searcher[], other: Searcher[]): Filler[] {
  const rest = new Set([...telling(side), ...verbatim(other).map(({ words }) => words)].flat());
  const used = [...new Set(verbatim(side).flatMap(({ words }) => words))];
  const wasSearched = !strays(side, other);
  return used.filter((word) => !rest.has(word)).map((word) => ({ word, wasSearched }));
}

export function wordingGap(questions: readonly Searched[]): Wording[] {
  const read = questions.map(({ sides: [first, second], words }) => {
    const each: Wording['strays'] = [strays(first, second), strays(second, first)];
    const filler = each.includes(true) ? [...fillerOnlyIn(first, second), ...fillerOnlyIn(second, first)] : [];
    return { strays: each, isReworded: rewords(first, second) || rewords(second, first), filler, words };
  });
  const padding = paddingDoubt(read);
  return read.map(({ strays, isReworded, filler }) => ({
    strays,
    isReworded,
    padding: filler.length > 0 ? padding : 0,
  }));
}
