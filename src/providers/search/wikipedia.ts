import { sha256 } from '../../domain/hash.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, textOf } from '../fields.ts';
import { fetchOf, searchOf, urlWith } from '../search-request.ts';
import { cut, hasMore, offsetOf, totalOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** The API names articles by title alone. This is the address that other engines give for them. */
function articleUrl(title: unknown, api: URL): string | undefined {
  if (typeof title !== 'string') return undefined;
  const escaped = new URLSearchParams({ '': title.trim().replaceAll(' ', '_') }).toString().slice(1);
  const name = escaped.replace(/%(21|24|28|29|2C|2F|3A|3B|40|7E)/g, decodeURIComponent);
  return `${api.hostname.endsWith('.wikipedia.org') ? `https://${api.host}` : api.origin}/wiki/${name}`;
}

/** An article from another provider gets the title in its address, by which a client can then ask for its text. */
function pageOf({ url, title, recorded }: Served): Fields {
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
  write: (documents, _asking, lookup) => ({
    batchcomplete: '',
    continue: hasMore(documents, lookup)
      ? { sroffset: offsetOf(lookup) + documents.length, continue: '-||' }
      : undefined,
    query: {
      searchinfo: { totalhits: totalOf(documents, lookup) },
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
    options.format === 'json' && options.prop === 'extracts' && 'explaintext' in options && !options.generator,
  read: ({ options, url }) =>
    fetchOf(
      textOf(options.titles)
        ?.split('|')
        .map((title) => articleUrl(title, url)),
    ),
  results({ query }) {
    const { pages } = fieldsOf(query);
    return pages ? recordsOf(Object.values(pages)).filter((page) => 'extract' in page) : undefined;
  },
  document({ title, extract }, { options, url }) {
    const isPart = ['exintro', 'exsentences', 'exchars'].some((option) => option in options);
    return { url: articleUrl(title, url), title, text: extract, page: isPart ? undefined : extract };
  },
  write(documents, { options }) {
    const pages = documents.map(
      (document): Fields => ({
        ...pageOf(document),
        extract: extractOf(document.page ?? document.text, options),
      }),
    );
    const asList = options.formatversion === '2' || options.formatversion === 'latest';
    return {
      batchcomplete: '',
      query: { pages: asList ? pages : Object.fromEntries(pages.map((page) => [page.pageid, page])) },
    };
  },
};

export const wikipedia: WireProvider = wireProvider({
  name: 'wikipedia',
  hosts: ['*.wikipedia.org'],
  noise: ['origin', 'requestid'],
  endpoints: { search, extracts },
  requestFor({ query }) {
    const { search: found, pages } = fieldsOf(query);
    const ask = (options: Fields): { url: string } =>
      urlWith('https://en.wikipedia.org/w/api.php', { action: 'query', format: 'json', ...options });
    if (found) return ask({ list: 'search', srsearch: '' });
    const titles = recordsOf(Object.values(pages ?? {})).map(({ title }) => title);
    return titles.length > 0 ? ask({ prop: 'extracts', explaintext: 'true', titles: titles.join('|') }) : undefined;
  },
});
