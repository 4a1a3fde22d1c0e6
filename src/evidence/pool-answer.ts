import type { Document, Lookup, PageFetch, Search, SearchProvider } from '../domain/provider.ts';
import type { Pool, PooledDocument } from './pool.ts';

/** The API that a lookup was sent to. */
interface Asked {
  provider: SearchProvider;
  url: URL;
}

export interface PoolAnswer {
  found: PooledDocument[];
  /** With what the pool adds to it. */
  lookup: Lookup;
}

/** Some searches list no text, as PubMed's does not. Another API's answer has the text that was fetched afterwards. */
function withText(pool: Pool, listed: PooledDocument, { name }: SearchProvider): PooledDocument {
  const { text, url, source } = listed.document;
  const listsIds = /^(pubmed|semantic-scholar) /.test(source?.format ?? '');
  if (text !== '' || !listsIds || source?.format.startsWith(`${name} `)) return listed;
  return pool.copiesOf(url).find(({ document }) => document.text !== '') ?? listed;
}

/** An API of one collection answers from that collection, unless the pool holds none of it. */
export function searchPool(
  pool: Pool,
  { provider, url }: Asked,
  search: Search,
  order: 'ranked' | 'fixed',
  isTimely: (document: Document) => boolean,
): PoolAnswer {
  const { collection } = provider;
  const holds = (document: Document): boolean => collection?.holds(document, url) ?? false;
  const hasOwn = collection !== undefined && pool.summaries().some(holds);
  const allowed = (document: Document): boolean => isTimely(document) && (!hasOwn || holds(document));
  // Their clients look a document up by searching for its title.
  const title = collection && order === 'ranked' ? search.query : undefined;
  return {
    found: pool.search(search, order, allowed, title).map((listed) => withText(pool, listed, provider)),
    lookup: collection ? { ...search, total: pool.count(search, allowed) } : search,
  };
}

function fetchOne(pool: Pool, { provider, url }: Asked, address: string, listing = false): PooledDocument | undefined {
  const { collection } = provider;
  const named =
    collection && pool.summaries().find((summary) => collection.addressesOf(summary, url).includes(address));
  const copies = [...new Set([address, named?.url ?? address])].flatMap((each) => pool.copiesOf(each));
  const page = copies.find(({ document }) => document.page !== undefined);
  const listed = copies.find(({ document }) => document.page === undefined && (document.title || document.text));
  if (listing) return listed ?? page;
  // A document from outside the collection has no page there that could have been recorded.
  return page ?? (named && !collection.holds(named, url) ? listed : undefined);
}

/** The pages that a fetch names, or the first that was never recorded whole. */
export function fetchFromPool(pool: Pool, asked: Asked, lookup: PageFetch): PoolAnswer | { missing: string } {
  const found: PooledDocument[] = [];
  for (const address of lookup.urls) {
    const page = fetchOne(pool, asked, address, lookup.listing);
    if (!page) return { missing: address };
    found.push(page);
  }
  return { found, lookup };
}
