import { amountOf, type Fields, fieldsOf, recordsOf, textOf, textsOf } from '../fields.ts';
import { between, fetchOf, searchOf } from '../search-request.ts';
import { cut, REPLY_ID, scoresOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireDocument, type WireProvider, wireProvider } from '../wire-provider.ts';

function documentIn({ url, title, text, highlights, summary, publishedDate }: Fields): WireDocument {
  const shown = textOf(text) || textsOf(highlights).join('\n') || summary;
  return { url, title, text: shown, published: publishedDate, page: text };
}

/** Exa sends only the contents that were asked for. */
function resultsOf(documents: Served[], contents: Fields): Fields[] {
  const scores = scoresOf(documents);
  return documents.map(({ url, title, text, published, page, recorded }, rank) => ({
    ...(recorded ?? { id: url, title, url, publishedDate: published ?? undefined, author: null }),
    score: recorded?.score === undefined ? undefined : scores[rank],
    text: contents.text ? cut(page ?? text, fieldsOf(contents.text).maxCharacters) : undefined,
    highlights: contents.highlights
      ? (recorded?.highlights ?? (text ? [cut(text, fieldsOf(contents.highlights).maxCharacters)] : []))
      : undefined,
    highlightScores: contents.highlights ? recorded?.highlightScores : undefined,
    summary: contents.summary ? (recorded?.summary ?? text) : undefined,
  }));
}

/** What to send of each result. It may also stand at the top level, as it does for `/contents`. */
const contentsIn = (options: Fields): Fields => fieldsOf(options.contents ?? options);

/** A generated answer or a filled schema cannot be made from the pool, so such a request must match exactly. */
const isPlain = (options: Fields): boolean =>
  !options.stream && !options.outputSchema && !fieldsOf(contentsIn(options).summary).schema;

const search: Endpoint = {
  path: /\/search$/,
  when: ({ options }) => isPlain(options),
  count: { option: 'numResults', most: 100 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.query,
        count: amountOf(options.numResults) ?? 10,
        includeDomains: options.includeDomains,
        excludeDomains: options.excludeDomains,
        dates: [between(options.startPublishedDate, options.endPublishedDate, now)],
      },
      now,
    ),
  results: (body) => body.results,
  document(result, { options }) {
    const limit = amountOf(fieldsOf(contentsIn(options).text).maxCharacters) ?? Infinity;
    const wasCut = (textOf(result.text)?.length ?? 0) >= limit;
    return { ...documentIn(result), ...(wasCut && { page: undefined }) };
  },
  write(documents, { options }) {
    const contents = contentsIn(options);
    const context = documents.map(({ title, url, text }) => `Title: ${title ?? ''}\nURL: ${url}\n${text}`).join('\n\n');
    return {
      requestId: REPLY_ID,
      resolvedSearchType: 'neural',
      results: resultsOf(documents, contents),
      context: contents.context ? cut(context, fieldsOf(contents.context).maxCharacters) : undefined,
      searchTime: 0,
      costDollars: { total: 0 },
    };
  },
};

const contents: Endpoint = {
  path: /\/contents$/,
  when: ({ options }) => isPlain(options),
  read: ({ options }) => fetchOf(options.urls ?? options.ids),
  results: (body) => body.results,
  document: documentIn,
  write: (documents, { options }) => ({
    requestId: REPLY_ID,
    results: resultsOf(documents, { text: !options.highlights && !options.summary, ...options }),
    statuses: documents.map(({ url }) => ({ id: url, status: 'success' })),
    costDollars: { total: 0 },
  }),
};

export const exa: WireProvider = wireProvider({
  name: 'exa',
  hosts: ['api.exa.ai'],
  endpoints: { search, contents },
  requestFor(body) {
    if (!('requestId' in body && 'results' in body)) return undefined;
    return 'statuses' in body && !('resolvedSearchType' in body)
      ? { url: 'https://api.exa.ai/contents', json: { urls: recordsOf(body.statuses).map(({ id }) => id) } }
      : { url: 'https://api.exa.ai/search', json: { query: '' } };
  },
});
