import type { Search } from '../domain/provider.ts';
import { amountOf } from './fields.ts';
import { between, searchOf } from './search-request.ts';

/** What a search asks for. Numbers may be text, as a query string gives them; dates may be in any usual spelling. */
export interface SearchTerms {
  query: string;
  /** 10 when left out. */
  count?: number | string | undefined;
  offset?: number | string | undefined;
  includeDomains?: string | string[] | undefined;
  excludeDomains?: string | string[] | undefined;
  after?: string | undefined;
  before?: string | undefined;
}

/** One result. `url` identifies it, and need not be a web address. */
export interface FoundDocument {
  url: string;
  title?: string | null | undefined;
  text: string;
  published?: string | number | null | undefined;
  page?: string | undefined;
}

export function searchFromTerms(terms: SearchTerms, now: Date): Search | undefined {
  const dates = [between(terms.after, terms.before, now)];
  return searchOf({ ...terms, count: amountOf(terms.count) ?? 10, offset: amountOf(terms.offset), dates }, now);
}
