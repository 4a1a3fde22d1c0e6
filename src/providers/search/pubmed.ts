import { sha256 } from '../../domain/hash.ts';
import type { PageFetch } from '../../domain/provider.ts';
import { complaintIn } from '../complaint.ts';
import { amountOf, type Fields, fieldsOf, listOf, spellingOf, textOf, textsOf } from '../fields.ts';
import { all, type Element, element, first, parseXml, sourceOf, textIn } from '../markup.ts';
import { betweenPeriods, fetchOf, lastPeriod, searchOf } from '../search-request.ts';
import { offsetOf, REPLY_ID, totalOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

const ARTICLE = /^https?:\/\/(?:pubmed\.ncbi\.nlm\.nih\.gov|www\.ncbi\.nlm\.nih\.gov\/pubmed)\/(\d+)\/?$/;
/** Biopython finds its own copy of a DTD by this name. */
const head = (root: string, dtd: string): string =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE ${root} PUBLIC "-//NLM//DTD ${root}//EN" "${dtd}">\n`;
const SEARCH_HEAD = head('eSearchResult', 'https://eutils.ncbi.nlm.nih.gov/eutils/dtd/20060628/esearch.dtd');
const ARTICLES_HEAD = head('PubmedArticleSet', 'https://dtd.nlm.nih.gov/ncbi/pubmed/out/pubmed_250101.dtd');

const addressOf = (id: unknown): string | undefined =>
  id ? `https://pubmed.ncbi.nlm.nih.gov/${spellingOf(id)}/` : undefined;
/** A document from elsewhere gets a number far above any of PubMed's. */
const idOf = (url: string): string => ARTICLE.exec(url)?.[1] ?? `9${Number.parseInt(sha256(url).slice(0, 10), 16)}`;
const isPubmed = ({ db = 'pubmed' }: Fields): boolean => db === 'pubmed';

/** A client may name a search's results by its `WebEnv`. One from the pool holds their ids. */
function articlesAsked({ id, WebEnv, webenv = WebEnv, retstart, retmax }: Fields): PageFetch | undefined {
  if (id) return fetchOf(textsOf(id).join().match(/\d+/g)?.map(addressOf));
  const [issuer, ...ids] = spellingOf(webenv).split('_');
  if (issuer !== REPLY_ID) return fetchOf(webenv ? `WebEnv:${spellingOf(webenv)}` : []);
  return { kind: 'fetch', urls: textsOf(ids.slice(amountOf(retstart)).slice(0, amountOf(retmax)).map(addressOf)) };
}

/** A search lists ids and nothing else. Their titles, texts and dates come with the fetch that follows. */
const search: Endpoint = {
  path: /\/esearch\.fcgi$/,
  when: ({ options }) => isPubmed(options) && options.rettype !== 'count',
  count: { option: 'retmax', most: 500 },
  read({ options: { term, retmax, retstart, mindate, maxdate, reldate } }, now) {
    const dates = [betweenPeriods(mindate, maxdate, now), lastPeriod('day', reldate, now)];
    return searchOf({ query: term, count: amountOf(retmax) ?? 20, offset: amountOf(retstart), dates }, now);
  },
  text: {
    type: 'text/xml',
    parse(text) {
      const root = parseXml(text, 'eSearchResult');
      const idlist = first(root, 'IdList') && all(root, 'Id').map((id) => textIn(id));
      return root && { esearchresult: { idlist, ERROR: textIn(root, 'ERROR') } };
    },
  },
  results: ({ esearchresult }) => {
    const { idlist } = fieldsOf(esearchresult);
    return Array.isArray(idlist) ? idlist.map((id) => ({ url: addressOf(id) })) : undefined;
  },
  complaint: (body) => complaintIn({ error: fieldsOf(body.esearchresult).ERROR, ...body }),
  write(documents, { options }, lookup) {
    const idlist = documents.map(({ url }) => idOf(url));
    const history = options.usehistory === 'y' ? { QueryKey: 1, WebEnv: [REPLY_ID, ...idlist].join('_') } : {};
    const counts = { Count: totalOf(documents, lookup), RetMax: idlist.length, RetStart: offsetOf(lookup) };
    const fields = Object.entries({ ...counts, ...history });
    if (options.retmode === 'json') {
      const result = Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), String(value)]));
      const esearchresult = { ...result, idlist, translationset: [], querytranslation: options.term };
      return { header: { type: 'esearch', version: '0.3' }, esearchresult };
    }
    const ids = `<IdList>${idlist.map((id) => element('Id', id)).join('')}</IdList>`;
    const rest = `${ids}<TranslationSet/>${element('QueryTranslation', options.term)}`;
    return `${SEARCH_HEAD}<eSearchResult>${fields.map(([name, value]) => element(name, value)).join('')}${rest}</eSearchResult>\n`;
  },
};

/** An article is online before the date of its issue. */
function dateOf(article: Element): string | undefined {
  const date = first(article, 'ArticleDate') ?? first(article, 'PubDate');
  const year = (textIn(date, 'Year') ?? textIn(date, 'MedlineDate'))?.slice(0, 4);
  const [month, day] = [textIn(date, 'Month') ?? '1', textIn(date, 'Day') ?? '1'];
  return year && (/\d/.test(month) ? `${year}-${month}-${day}` : `${day} ${month} ${year}`);
}

function parseArticles(xml: string): Fields | undefined {
  const root = parseXml(xml, 'PubmedArticleSet');
  const articles = [...all(root, 'PubmedArticle'), ...all(root, 'PubmedBookArticle')].map((article) => {
    const title = textIn(article, 'ArticleTitle') ?? textIn(article, 'BookTitle');
    const text = all(first(article, 'Abstract'), 'AbstractText')
      .map((part) => [part.attribs.Label, textIn(part)].filter(Boolean).join(': '))
      .join('\n');
    const url = addressOf(textIn(article, 'PMID'));
    return { url, title, text, page: text || title, published: dateOf(article), xml: sourceOf(article, xml) };
  });
  const error = textIn(parseXml(xml, 'eFetchResult'), 'ERROR');
  return error ? { error } : root && { articles };
}

function articleOf({ url, title, text, published, recorded }: Pick<Served, 'url'> & Partial<Served>): string {
  const parts = published?.slice(0, 10).split('-') ?? [];
  const date = parts.map((part, at) => element(['Year', 'Month', 'Day'][at] ?? '', part)).join('');
  const journal = `<Journal><JournalIssue CitedMedium="Internet"><PubDate>${date}</PubDate></JournalIssue></Journal>`;
  const body = `${element('ArticleTitle', title)}<Abstract>${element('AbstractText', text)}</Abstract>`;
  const article = `<Article PubModel="Electronic">${journal}${body}${date && `<ArticleDate>${date}</ArticleDate>`}</Article>`;
  const citation = `<MedlineCitation Status="Publisher"><PMID Version="1">${idOf(url)}</PMID>${article}</MedlineCitation>`;
  return textOf(recorded?.xml) ?? `<PubmedArticle>${citation}</PubmedArticle>`;
}

const articles: Endpoint = {
  path: /\/efetch\.fcgi$/,
  when: ({ options }) =>
    isPubmed(options) && (options.retmode ?? 'xml') === 'xml' && !/medline|uilist/i.test(spellingOf(options.rettype)),
  read: ({ options }) => articlesAsked(options),
  text: { type: 'text/xml', parse: parseArticles },
  results: (body) => body.articles,
  write(documents, _asking, lookup) {
    // Clients that ask for one article at a time fail on an empty set, so one that is withheld is left blank.
    const [only = ''] = lookup.kind === 'fetch' && documents.length === 0 ? lookup.urls : [];
    const shown = ARTICLE.test(only) ? [{ url: only }] : documents;
    return `${ARTICLES_HEAD}<PubmedArticleSet>\n${shown.map(articleOf).join('\n')}\n</PubmedArticleSet>\n`;
  },
};

const summaries: Endpoint = {
  path: /\/esummary\.fcgi$/,
  when: ({ options }) => isPubmed(options) && options.retmode === 'json',
  read({ options }) {
    const asked = articlesAsked(options);
    return asked && { ...asked, listing: true };
  },
  results: ({ result }) => result && listOf(fieldsOf(result).uids).map((id) => fieldsOf(result)[spellingOf(id)]),
  document: ({ uid, title, epubdate, sortpubdate }) => ({
    url: addressOf(uid),
    title,
    published: epubdate || sortpubdate,
  }),
  write(documents) {
    const entries = documents.map(({ url, title, published, recorded }): [string, Fields] => {
      const pubdate = published?.slice(0, 10).replaceAll('-', '/') ?? '';
      const known = { uid: idOf(url), title: title ?? '', pubdate, sortpubdate: pubdate };
      return [known.uid, recorded ?? { ...known, source: '', authors: [], articleids: [] }];
    });
    const result = { uids: entries.map(([id]) => id), ...Object.fromEntries(entries) };
    return { header: { type: 'esummary', version: '0.3' }, result };
  },
};

export const pubmed: WireProvider = wireProvider({
  name: 'pubmed',
  hosts: ['eutils.ncbi.nlm.nih.gov'],
  noise: ['tool', 'email'],
  collection: {
    // An id that was listed and never fetched is no document, and fetching it would be a miss.
    holds: ({ url, title }) => ARTICLE.test(url) && title !== null,
    addressesOf: ({ url }) => textsOf(addressOf(idOf(url))),
  },
  endpoints: { search, articles, summaries },
});
