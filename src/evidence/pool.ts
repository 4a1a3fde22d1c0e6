import type { Document, Search } from '../domain/provider.ts';
import type { DocumentRef } from '../domain/trial.ts';
import { createRanker, type Ranker } from './ranking/ranker.ts';
import { charactersEach } from './ranking/text-index.ts';

/** One recorded search or page fetch. `read` gives its documents, and may be called again. */
export interface PoolSource {
  exchange: number;
  query: string | null;
  read(): Document[];
}

export interface PooledDocument {
  ref: DocumentRef;
  document: Document;
}

/** One URL comes back with different snippets for different queries. */
interface Copy {
  source: PoolSource;
  rank: number;
  length: number;
  /** Kept in memory while the pool is small. */
  document: Document | undefined;
}

interface Entry {
  /** What the ranker reads: the copies' texts together, cut to a bounded length. */
  summary: Document;
  copies: Copy[];
}

const INDEXED_CHARACTERS = 20_000;
const CACHED_CHARACTERS = 4_000_000;

/** A slice would keep the whole of a long text alive. */
const opening = (text: string, length: number): string =>
  text.length > length ? Buffer.from(text.slice(0, length)).toString() : text;

const addressOf = (url: string): string => url.replace(/#.*/, '').replace(/\/$/, '');

/** `domain` is a host, which covers its subdomains, with an optional path prefix. */
function isInDomain(url: string, domain: string): boolean {
  if (!URL.canParse(url)) return false;
  const { hostname, pathname } = new URL(url);
  const [host = '', ...path] = domain.split('/');
  return (hostname === host || hostname.endsWith(`.${host}`)) && pathname.startsWith(`/${path.join('/')}`);
}

/** An undated document passes a date filter, as it does with the providers themselves. */
function passes({ url, published }: Document, { includeDomains, excludeDomains, after, before }: Search): boolean {
  if (published !== null && ((after && published < after) || (before && published > before))) return false;
  if (excludeDomains.some((domain) => isInDomain(url, domain))) return false;
  return includeDomains.length === 0 || includeDomains.some((domain) => isInDomain(url, domain));
}

function materialise({ source, rank, document = source.read()[rank] }: Copy): PooledDocument[] {
  return document ? [{ ref: [source.exchange, rank], document }] : [];
}

/** All the documents recorded for one question, each URL once. */
export class Pool {
  readonly #entries: Entry[] = [];
  readonly #byAddress = new Map<string, number>();
  readonly #searches: { query: string; results: number[] }[] = [];
  #cached = 0;
  #ranker: Ranker | undefined;

  /** The order of `sources` breaks ties, so it must not depend on when they were recorded. */
  constructor(sources: readonly PoolSource[]) {
    for (const source of sources) {
      const results = source.read().map((document, rank) => this.#add(source, rank, document));
      if (source.query !== null) this.#searches.push({ query: source.query, results: [...new Set(results)] });
    }
  }

  get size(): number {
    return this.#entries.length;
  }

  /** Each document as the ranker reads it. */
  summaries(): Document[] {
    return this.#entries.map(({ summary }) => summary);
  }

  /** How many results `search` has on all of its pages. */
  count(search: Search, allowed: (document: Document) => boolean): number {
    return this.summaries().filter((summary) => passes(summary, search) && allowed(summary)).length;
  }

  /** The page of results that `search` asks for, of the documents that are `allowed`. One with this `title` leads. */
  search(
    search: Search,
    order: 'ranked' | 'fixed',
    allowed: (document: Document) => boolean,
    title?: string,
  ): PooledDocument[] {
    this.#ranker ??= createRanker({ documents: this.summaries(), searches: this.#searches });
    const found: Entry[] = [];
    const ranked = order === 'fixed' ? this.#ranker.fixed() : this.#ranker.rank(search.query);
    const titled = title ? ranked.filter((index) => this.#entries[index]?.summary.title === title) : [];
    for (const index of title ? new Set([...titled, ...ranked]) : ranked) {
      if (found.length >= search.offset + search.count) break;
      const entry = this.#entries[index];
      if (entry && passes(entry.summary, search) && allowed(entry.summary)) found.push(entry);
    }
    const preference = ({ source, length }: Copy): number => {
      if (source.query === null) return -1;
      return order === 'ranked' && source.query === search.query ? Infinity : length;
    };
    const better = (best: Copy, copy: Copy): Copy => (preference(copy) > preference(best) ? copy : best);
    return found.slice(search.offset).flatMap(({ copies }) => materialise(copies.reduce(better)));
  }

  /** Each time that a document was recorded. */
  copiesOf(url: string): PooledDocument[] {
    return this.#entries[this.#byAddress.get(addressOf(url)) ?? -1]?.copies.flatMap(materialise) ?? [];
  }

  #add(source: PoolSource, rank: number, document: Document): number {
    const { url, title, text, published, page } = document;
    const index = this.#byAddress.get(addressOf(url)) ?? this.#entries.length;
    this.#byAddress.set(addressOf(url), index);
    const entry = this.#entries[index] ?? { summary: { url, title, text: '', published }, copies: [] };
    this.#entries[index] = entry;

    const { summary } = entry;
    summary.title ??= title;
    summary.published ??= published;
    summary.revised ??= document.revised;
    // The pool can only grow, so the ranker will read no more than this.
    const read = Math.min(INDEXED_CHARACTERS, charactersEach(this.#entries.length));
    const start = text.slice(0, INDEXED_CHARACTERS);
    if (!summary.text.includes(start)) summary.text = opening(`${summary.text} ${start}`.trimStart(), read);
    if (page !== undefined) summary.page ??= opening(page, read);
    this.#cached += text.length + (page?.length ?? 0);
    const kept = this.#cached <= CACHED_CHARACTERS ? document : undefined;
    entry.copies.push({ source, rank, length: text.length, document: kept });
    return index;
  }
}
