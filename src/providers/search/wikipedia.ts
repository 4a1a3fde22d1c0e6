import { sha256 } from '../../domain/hash.ts';
import type { Document, PageFetch } from '../../domain/provider.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { fetchOf, searchOf, urlWith } from '../search-request.ts';
import { cut, hasMore, offsetOf, totalOf } from '../synthesis.ts';
import { type Asking, type Endpoint, type WireProvider, wireProvider } from '../wire-provider.ts';

/** The API names articles by title alone. This is the address that other engines give for them. */
function articleUrl(title: unknown, api: URL): string | undefined {
  if (typeof title !== 'string') return undefined;
  const escaped = new URLSearchParams({ '': title.trim().replaceAll(' ', '_') }).toString().slice(1);
  const name = escaped.replace(/%(21|24|28|29|2C|2F|3A|3B|40|7E)/g, decodeURIComponent);
  return `${api.hostname.endsWith('.wikipedia.org') ? `https://${api.host}` : api.origin}/wiki/${name}`;
}

/** An article from another provider gets the title in its address, by which a client can then ask for its text. */
function pageOf({ url, title }: Document, recorded?: Fields): Fields {
  const name = /^https?:\/\/[^/]+\.wikipedia\.org\/wiki\/([^?#]+)/.exec(url)?.[1];
  const named = name && new URLSearchParams(`t=${name.replace(/[+&]/g, encodeURIComponent)}`).get('t');
  const pageid = amountOf(recorded?.pageid) ?? Number.parseInt(sha256(url).slice(0, 7), 16);
  return { ns: 0, title: recorded?.title ?? named?.replaceAll('_', ' ') ?? title ?? url, pageid };
}

function extractOf(page: string, options: Fields): string {
  const text = 'exintro' in options ? (page.split(/\n+==/)[0] ?? '') : page;
  const sentences = amountOf(options.exsentences);
  return cut(sentences ? text.split(/(?<=[.!?])(?=\s)/, sentences).join('') : text, options.exchars);
}

const partsOf = (option: unknown): string[] => textOf(option)?.split('|') ?? [];
const asksOnly = (option: unknown, ...known: string[]): boolean =>
  partsOf(option).every((part) => known.includes(part));

function titlesOf({ options, url }: Asking): PageFetch | undefined {
  return fetchOf(partsOf(options.titles).map((title) => articleUrl(title, url)));
}

function pagesReply(pages: Fields[], { formatversion }: Fields): Fields {
  const asList = formatversion === '2' || formatversion === 'latest';
  return {
    batchcomplete: '',
    query: { pages: asList ? pages : Object.fromEntries(pages.map((page) => [page.pageid, page])) },
  };
}

const search: Endpoint = {
  path: /\/api\.php$/,
  when: ({ options }) => options.format === 'json' && options.list === 'search',
  count: { option: 'srlimit', most: 500 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.srsearch,
        count: options.srlimit === 'max' ? 500 : (amountOf(options.srlimit) ?? 10),
        offset: amountOf(options.sroffset),
      },
      now,
    ),
  results: (body) => fieldsOf(body.query).search,
  document: ({ title, snippet, timestamp }, { url }) => ({
    url: articleUrl(title, url),
    title,
    text: snippet,
    published: timestamp,
  }),
  write: (documents, { options }, lookup) => ({
    batchcomplete: '',
    continue: hasMore(documents, lookup)
      ? { sroffset: offsetOf(lookup) + documents.length, continue: '-||' }
      : undefined,
    query: {
      // A client that asks for a suggestion alone takes any `searchinfo` to hold one.
      searchinfo: partsOf(options.srinfo ?? 'totalhits').includes('totalhits')
        ? { totalhits: totalOf(documents, lookup) }
        : undefined,
      search: documents.map(
        (document) =>
          document.recorded ?? {
            ...pageOf(document),
            snippet: document.text,
            timestamp: document.published?.replace('.000', ''),
          },
      ),
    },
  }),
};

const extracts: Endpoint = {
  path: /\/api\.php$/,
  when: ({ options }) =>
    options.format === 'json' &&
    partsOf(options.prop).includes('extracts') &&
    asksOnly(options.prop, 'extracts', ...(options.rvprop === 'ids' ? ['revisions'] : [])) &&
    'explaintext' in options &&
    !options.generator,
  read: titlesOf,
  results({ query }) {
    const { pages } = fieldsOf(query);
    return pages ? recordsOf(Object.values(pages)).filter((page) => 'extract' in page) : undefined;
  },
  document({ title, extract }, { options, url }) {
    const isPart = ['exintro', 'exsentences', 'exchars'].some((option) => option in options);
    return { url: articleUrl(title, url), title, text: extract, page: isPart ? undefined : extract };
  },
  write(documents, { options }) {
    const withRevisions = partsOf(options.prop).includes('revisions');
    const pages = documents.map((document) => ({
      ...pageOf(document, document.related),
      extract: extractOf(document.page ?? document.text, options),
      revisions: withRevisions ? (document.recorded?.revisions ?? [{ revid: 0, parentid: 0 }]) : undefined,
    }));
    return pagesReply(pages, options);
  },
};

/** Python's `wikipedia` asks for an article's id and address before its text. The reply holds no document. */
const info: Endpoint = {
  path: /\/api\.php$/,
  when: ({ options }) =>
    options.format === 'json' &&
    options.inprop === 'url' &&
    asksOnly(options.prop, 'info', ...(options.ppprop === 'disambiguation' ? ['pageprops'] : [])) &&
    !options.generator,
  read(asking) {
    const titles = titlesOf(asking);
    return titles && { ...titles, listing: true };
  },
  results: ({ query }) => (query ? [] : undefined),
  write: (documents, { options }) =>
    pagesReply(
      documents.map((document) => ({ ...pageOf(document, document.related), fullurl: document.url })),
      options,
    ),
};

export const wikipedia: WireProvider = wireProvider({
  name: 'wikipedia',
  hosts: ['*.wikipedia.org'],
  noise: ['origin', 'requestid'],
  collection: {
    holds: ({ url }, api) => url.startsWith(articleUrl('', api) ?? ''),
    addressesOf: (document, api) => textsOf(articleUrl(pageOf(document).title, api)),
  },
  endpoints: { search, extracts, info },
  requestFor({ query }) {
    const { search: found, pages } = fieldsOf(query);
    const ask = (options: Fields): { url: string } =>
      urlWith('https://en.wikipedia.org/w/api.php', { action: 'query', format: 'json', ...options });
    if (found) return ask({ list: 'search', srsearch: '' });
    const titles = recordsOf(Object.values(pages ?? {})).map(({ title }) => title);
    return titles.length > 0 ? ask({ prop: 'extracts', explaintext: 'true', titles: titles.join('|') }) : undefined;
  },
});
