import { sha256 } from '../../domain/hash.ts';
import { amountOf, type Fields, fieldsOf, recordsOf, spellingOf, textOf } from '../fields.ts';
import { betweenPeriods, fetchOf, searchOf } from '../search-request.ts';
import { hasMore, offsetOf, scoresOf, totalOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireDocument, type WireProvider, wireProvider } from '../wire-provider.ts';

const SITE = 'https://www.semanticscholar.org';
const PAPER = /^https:\/\/www\.semanticscholar\.org\/paper\/(?:.*\/)?([\da-f]{40})$/;
/** Fields that a client loops over or adds up. Any other that was not recorded is null. */
const EMPTY: Fields = { authors: [], citations: [], references: [], externalIds: {}, s2FieldsOfStudy: [] };

const addressOf = (id: unknown): string | undefined => (id ? `${SITE}/paper/${spellingOf(id)}` : undefined);
const idOf = (url: string): string => PAPER.exec(url)?.[1] ?? sha256(url).slice(0, 40);
const fieldsAsked = ({ fields = 'title' }: Fields): string[] =>
  spellingOf(fields)
    .split(',')
    .map((field) => field.replace(/\..*/, '').trim());

function documentIn(paper: Fields): WireDocument {
  const { paperId, url, title, abstract, tldr, publicationDate, year } = paper;
  return {
    url: url ?? addressOf(paperId),
    title,
    text: abstract ?? fieldsOf(tldr).text,
    published: publicationDate ?? (amountOf(year) && `${spellingOf(year)}-01-01`),
    // A paper is known in full once its abstract was asked for, even if it has none.
    page: 'abstract' in paper ? (abstract ?? title) : undefined,
  };
}

/** The API sends only the fields that were asked for. */
function paperOf({ url, title, text, published, related }: Served, options: Fields): Fields {
  const dates = { publicationDate: published?.slice(0, 10), year: published ? Number(published.slice(0, 4)) : null };
  const known: Fields = related?.paperId
    ? { url, ...EMPTY, ...related }
    : { url, ...EMPTY, paperId: idOf(url), title, abstract: text, ...dates };
  return Object.fromEntries(['paperId', ...fieldsAsked(options)].map((field) => [field, known[field] ?? null]));
}

const read: Endpoint['read'] = ({ options }, now) => {
  // "2016-2020", "2019-03:2020-06-06", or either with one end left open.
  const ranges = [spellingOf(options.year).split('-'), spellingOf(options.publicationDateOrYear).split(':')];
  const dates = ranges.map(([start, end = start]) => betweenPeriods(start, end, now));
  const count = amountOf(options.limit) ?? 10;
  return searchOf({ query: options.query, count, offset: amountOf(options.offset), dates }, now);
};

const search: Endpoint = {
  path: /\/paper\/search$/,
  count: { option: 'limit', most: 100 },
  read: (asking, now) => read({ ...asking, options: { limit: 100, ...asking.options } }, now),
  // `data` is left out when nothing matches.
  results: (body) => body.data ?? (body.total === 0 ? [] : undefined),
  document: documentIn,
  write: (documents, { options }, lookup) => ({
    total: totalOf(documents, lookup),
    offset: offsetOf(lookup),
    next: hasMore(documents, lookup) ? offsetOf(lookup) + documents.length : undefined,
    data: documents.map((document) => paperOf(document, options)),
  }),
};

const snippets: Endpoint = {
  path: /\/snippet\/search$/,
  count: { option: 'limit', most: 100 },
  read,
  results: (body) => body.data,
  document({ snippet, paper }) {
    const { corpusId, url, title, publicationDate } = fieldsOf(paper);
    const { text, snippetKind, snippetOffset } = fieldsOf(snippet);
    // One paper gives several snippets, and the pool holds one document to an address.
    const chunk = `${spellingOf(snippetKind)}-${spellingOf(fieldsOf(snippetOffset).start)}`;
    const address = corpusId && `https://api.semanticscholar.org/CorpusID:${spellingOf(corpusId)}?chunk=${chunk}`;
    return { url: url ?? address, title, text, published: publicationDate };
  },
  write(documents) {
    const scores = scoresOf(documents);
    const data = documents.map(({ url, title, text, published, recorded }, rank) => ({
      ...(recorded ?? {
        snippet: { text, snippetKind: 'body', section: null, snippetOffset: { start: 0, end: text.length } },
        paper: { corpusId: '', title, authors: [], url, publicationDate: published?.slice(0, 10) },
      }),
      score: scores[rank],
    }));
    return { data };
  },
};

const paper: Endpoint = {
  path: /\/graph\/v1\/paper\/(?!(search|batch|autocomplete)$)[^/]+$/,
  // A search does not bring these, so a request for them must match exactly.
  when: ({ options }) => !fieldsAsked(options).some((field) => /^(citations|references|embedding)$/.test(field)),
  mayNotExist: true,
  read: ({ url }) => fetchOf(addressOf(url.pathname.split('/').findLast(Boolean))),
  results: (body) => (body.paperId ? [body] : undefined),
  document: documentIn,
  write: ([document], { options }) => (document ? paperOf(document, options) : { paperId: null }),
};

export const semanticScholar: WireProvider = wireProvider({
  name: 'semantic-scholar',
  hosts: ['api.semanticscholar.org'],
  collection: {
    holds: ({ url }) => /^https:\/\/(www|api)\.semanticscholar\.org\//.test(url),
    addressesOf: ({ url }) => [`${SITE}/paper/${idOf(url)}`],
  },
  endpoints: { search, snippets, paper },
  requestFor: ({ data, offset }) =>
    offset !== undefined && textOf(recordsOf(data)[0]?.paperId)
      ? { url: 'https://api.semanticscholar.org/graph/v1/paper/search?query=' }
      : undefined,
});
