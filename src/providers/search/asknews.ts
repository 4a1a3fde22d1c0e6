import { sha256 } from '../../domain/hash.ts';
import { spellDay } from '../dates.ts';
import { amountOf, type Fields, spellingOf, textOf } from '../fields.ts';
import { between, lastPeriod, searchOf } from '../search-request.ts';
import { hostOf, NO_DATE, offsetOf } from '../synthesis.ts';
import { type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

/** With `return_type=string` the articles come only as a prompt: labelled lines, a block to an article. */
function articlesIn(prompt: string): Fields[] | undefined {
  const blocks = prompt.split(/^Citation key: .*$/m).slice(1);
  if (blocks.length === 0 && prompt.length > 200) return undefined;
  return blocks.map((block) => {
    const line = (label: string): string | undefined => new RegExp(`^${label}: *(.+)$`, 'm').exec(block)?.[1];
    return {
      article_url: line('URL'),
      title: line('Title'),
      summary: /^Summary:\s*([\s\S]*?)\n+(?:Published date|URL):/m.exec(block)?.[1],
      pub_date: line('Published date'),
      source_id: line('Source'),
    };
  });
}

function promptOf(
  documents: Served[],
  { doc_start_delimiter = '<doc>', doc_end_delimiter = '</doc>' }: Fields,
): string {
  const blocks = documents.map(({ url, title, text, published, recorded }, rank) => {
    const date = published
      ? `Published date: ${spellDay(published).replace(',', '')}, ${published.slice(11, 16)}\n\n`
      : '';
    const origin = `URL: ${url}\nSource: ${textOf(recorded?.source_id) ?? hostOf(url)}`;
    const article = `Citation key: [${rank + 1}]\nTitle: ${title ?? ''}\n\nSummary: \n${text}\n\n${date}${origin}`;
    return `${spellingOf(doc_start_delimiter)}\n${article}\n\n${spellingOf(doc_end_delimiter)}\n\n`;
  });
  return `------News Summaries Start------\n${blocks.join('')}------News Summaries End------`;
}

/** The SDK's types require every one of these fields, so those that we cannot know are empty. */
function articleOf({ url, title, text, published }: Served): Fields {
  return {
    article_url: url,
    article_id: sha256(url).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
    classification: [],
    country: '',
    source_id: hostOf(url),
    page_rank: 0,
    domain_url: hostOf(url),
    eng_title: title ?? '',
    entities: {},
    keywords: [],
    language: '',
    pub_date: published ?? NO_DATE,
    summary: text,
    title: title ?? '',
    sentiment: 0,
    centroid_distance: 0,
    cluster_probability: 0,
  };
}

const STRATEGY_HOURS = new Map([
  ['latest news', 24],
  ['news knowledge', 60 * 24],
]);

/** Clients send a default `hours_back` with every search, so it counts only where nothing else sets the period. */
function hoursBack({ strategy = 'default', historical, start_timestamp, end_timestamp, hours_back }: Fields): unknown {
  if (start_timestamp || end_timestamp) return undefined;
  if (strategy !== 'default') return STRATEGY_HOURS.get(spellingOf(strategy));
  return /^true$/i.test(spellingOf(historical)) ? undefined : hours_back;
}

const search: Endpoint = {
  path: /\/news\/search$/,
  count: { option: 'n_articles', most: 100 },
  read: ({ options }, now) =>
    searchOf(
      {
        query: options.query ?? '',
        count: amountOf(options.n_articles) ?? 10,
        offset: amountOf(options.offset),
        includeDomains: options.domain_url,
        excludeDomains: options.bad_domain_url,
        dates: [
          between(options.start_timestamp, options.end_timestamp, now),
          lastPeriod('hour', hoursBack(options), now),
        ],
      },
      now,
    ),
  results: ({ as_dicts, as_string }) => as_dicts ?? (typeof as_string === 'string' ? articlesIn(as_string) : undefined),
  document: ({ article_url, eng_title, title, summary, pub_date }) => ({
    url: article_url,
    title: eng_title ?? title,
    text: summary,
    published: pub_date,
  }),
  write(documents, { options }, lookup) {
    const type = options.return_type ?? 'dicts';
    const articles = documents.map((document, rank) => ({
      ...(document.recorded?.article_id ? document.recorded : articleOf(document)),
      as_string_key: `[${rank + 1}]`,
    }));
    return {
      as_dicts: type === 'string' ? null : articles,
      as_string: type === 'dicts' ? null : promptOf(documents, options),
      offset: offsetOf(lookup) + documents.length,
    };
  },
};

export const asknews: WireProvider = wireProvider({
  name: 'asknews',
  hosts: ['api.asknews.app'],
  endpoints: { search },
  requestFor: (body) =>
    'as_dicts' in body || 'as_string' in body ? { url: 'https://api.asknews.app/v1/news/search' } : undefined,
});
