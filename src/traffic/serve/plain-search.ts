import * as z from 'zod';
import { TOP_UP } from '../../domain/exchange.ts';
import type { Document, Search } from '../../domain/provider.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { isLate } from '../../evidence/leakage.ts';
import { textDistance } from '../../evidence/nearest-request.ts';
import { searchFromTerms } from '../../providers/search-terms.ts';
import { type FrozenRecording, MissError } from './frozen-recording.ts';

export interface SearchOptions {
  /** By default all that a recorded query returned, or 10 from the pool. */
  count?: number;
  includeDomains?: string[];
  excludeDomains?: string[];
  /** ISO 8601 bounds on the publication date. An undated document passes them. */
  after?: string;
  before?: string;
}

const date = z.union([z.iso.date(), z.iso.datetime({ offset: true })], 'give an ISO date, such as 2025-01-31');
const optionsSchema = knownKeys({
  count: z.int().min(1).optional(),
  includeDomains: z.array(z.string()).optional(),
  excludeDomains: z.array(z.string()).optional(),
  after: date.optional(),
  before: date.optional(),
});

/** A search of one question's evidence, in no provider's format. It follows the evidence mode, and throws on a miss. */
export function plainSearch(frozen: FrozenRecording, id: string, query: string, options: SearchOptions): Document[] {
  validate(z.string("give the question's id, and then the query"), query, 'search');
  const { count, ...filters } = validate(optionsSchema, options, 'search');
  const { mode, dropsLateDocuments } = frozen.settings;
  const traffic = frozen.trafficOf(id);
  const asOf = dropsLateDocuments ? frozen.question(id).asOf : undefined;
  const isTimely = (document: Document): boolean => !isLate(document, asOf);
  const miss = (why: string): MissError =>
    new MissError(`The recording has no answer to the search ${JSON.stringify(query)} for question "${id}". ${why}`);

  function find(): Document[] {
    if (mode === 'none') return [];
    const searches = traffic.lookups().filter(({ kind }) => kind === 'search');
    const isFiltered = Object.values(filters).some((filter) => filter !== undefined);
    const toppedUp = frozen.recording.exchanges.ofQuestion(id, TOP_UP);
    const same = [...searches, ...toppedUp.filter(({ kind, failure }) => kind === 'search' && !failure)].find(
      (exchange) => exchange.query === query,
    );
    if (same && !isFiltered && (mode === 'exact' || mode === 'pool')) {
      const latest = same.sample === TOP_UP ? frozen.question(id).asOf : asOf;
      const documents = frozen.recording.documents.of(same).filter((document) => !isLate(document, latest));
      if (mode === 'exact' || documents.length >= (count ?? 0)) return documents.slice(0, count);
    }
    if (mode === 'exact' && searches.length > 0) {
      const distance = (recorded: string | null): number => textDistance(query, recorded ?? '');
      const [nearest] = searches.map((each) => each.query).sort((a, b) => distance(a) - distance(b));
      throw miss(same ? 'Filters need the pool.' : `The nearest recorded query is ${JSON.stringify(nearest)}.`);
    }
    if (mode === 'exact' || traffic.pool().size === 0) throw miss('No search for it found any document.');
    const search = searchFromTerms({ query, count, ...filters }, traffic.capturedAt()) as Search;
    const found = traffic.pool().search(search, mode === 'fixed' ? 'fixed' : 'ranked', isTimely);
    return found.map(({ document }) => document);
  }

  return find().map(({ source: _, ...document }) => document);
}
