import { form, get, post } from './wire.ts';

export const QUERY = 'taux "directeur" & 利率';
const JANUARY = { after: '2026-01-01T00:00:00.000Z', before: '2026-01-31T23:59:59.999Z' };
const LAST_WEEK = { after: '2026-03-24T12:00:00.000Z' };
const DATED = `all:${QUERY} AND submittedDate:[202601010000 TO 202601312359]`;
export const EUTILS = 'https://eutils.ncbi.nlm.nih.gov/entrez/eutils';
const BOTH = { includeDomains: ['a.example'], excludeDomains: ['b.example'] };

/** For each endpoint: a request for 3 results with every filter it has, what that means, and its own way to fail. */
export const SEARCHES = [
  [
    'tavily',
    post('https://api.tavily.com/search', {
      query: QUERY,
      max_results: 3,
      include_domains: ['a.example'],
      exclude_domains: ['b.example'],
      start_date: '2026-01-01',
      end_date: '2026-01-31',
    }),
    { ...BOTH, ...JANUARY },
    { detail: { error: 'No credit' } },
  ],
  [
    'exa',
    post('https://api.exa.ai/search', {
      query: QUERY,
      numResults: 3,
      ...BOTH,
      startPublishedDate: JANUARY.after,
      endPublishedDate: JANUARY.before,
      contents: { text: true },
    }),
    { ...BOTH, ...JANUARY },
    { requestId: '1', error: 'No credit' },
  ],
  [
    'brave',
    get('https://api.search.brave.com/res/v1/web/search', {
      q: QUERY,
      count: 3,
      offset: 2,
      freshness: '2026-01-01to2026-01-31',
    }),
    { offset: 6, ...JANUARY },
    { type: 'ErrorResponse', error: { code: 'RATE_LIMITED', detail: 'No credit' } },
  ],
  [
    'brave',
    get('https://api.search.brave.com/res/v1/news/search', { q: QUERY, count: 3, freshness: 'pw' }),
    LAST_WEEK,
    { type: 'ErrorResponse', error: { detail: 'No credit' } },
  ],
  [
    'serper',
    post('https://google.serper.dev/search', {
      q: QUERY,
      num: 3,
      page: 3,
      tbs: 'cdr:1,cd_min:1/1/2026,cd_max:1/31/2026',
    }),
    { offset: 6, ...JANUARY },
    { message: 'No credit', statusCode: 400 },
  ],
  [
    'serper',
    post('https://google.serper.dev/news', { q: QUERY, num: 3, tbs: 'qdr:w' }),
    LAST_WEEK,
    { message: 'No credit', statusCode: 400 },
  ],
  [
    'serpapi',
    get('https://serpapi.com/search', { q: QUERY, num: 3, start: 6, tbs: 'qdr:d7', as_sitesearch: 'a.example' }),
    { offset: 6, ...LAST_WEEK, includeDomains: ['a.example'] },
    { search_metadata: { status: 'Success' }, error: 'No credit' },
  ],
  ['serpapi', get('https://serpapi.com/search.json', { q: QUERY, num: 3, tbm: 'nws' }), {}, { error: 'No credit' }],
  [
    'google-cse',
    get('https://www.googleapis.com/customsearch/v1', {
      q: QUERY,
      num: 3,
      start: 7,
      siteSearch: 'b.example',
      siteSearchFilter: 'e',
      sort: 'date:r:20260101:20260131',
    }),
    { offset: 6, excludeDomains: ['b.example'], ...JANUARY },
    { error: { code: 429, message: 'No credit' } },
  ],
  [
    'searxng',
    get('http://localhost:8888/searx/search', { q: QUERY, format: 'json', pageno: 2, time_range: 'week' }),
    { count: 20, offset: 20, ...LAST_WEEK },
    { results: [], unresponsive_engines: [['brave', 'No credit']] },
  ],
  [
    'newsapi',
    get('https://newsapi.org/v2/everything', {
      q: QUERY,
      pageSize: 3,
      page: 3,
      domains: 'a.example',
      excludeDomains: 'b.example',
      from: '2026-01-01',
      to: '2026-01-31',
    }),
    { offset: 6, ...BOTH, ...JANUARY },
    { status: 'error', code: 'rateLimited', message: 'No credit' },
  ],
  [
    'firecrawl',
    post('https://api.firecrawl.dev/v2/search', {
      query: QUERY,
      limit: 3,
      ...BOTH,
      tbs: 'qdr:w',
      sources: [{ type: 'news' }],
    }),
    { ...BOTH, ...LAST_WEEK },
    { success: false, error: 'No credit' },
  ],
  [
    'wikipedia',
    get('https://en.wikipedia.org/w/api.php', {
      action: 'query',
      list: 'search',
      format: 'json',
      srsearch: QUERY,
      srlimit: 3,
      sroffset: 6,
    }),
    { offset: 6 },
    { error: { code: 'ratelimited', info: 'No credit' } },
  ],
  [
    'asknews',
    get('https://api.asknews.app/v1/news/search', {
      query: QUERY,
      n_articles: 3,
      offset: 6,
      domain_url: 'a.example',
      bad_domain_url: 'b.example',
      hours_back: 168,
    }),
    { offset: 6, ...BOTH, ...LAST_WEEK },
    { error: 'No credit' },
  ],
  [
    'asknews',
    get('https://api.asknews.app/v1/news/search', {
      query: QUERY,
      n_articles: 3,
      return_type: 'string',
      hours_back: 24,
      start_timestamp: 1767225600,
    }),
    { after: JANUARY.after },
    { error: 'No credit' },
  ],
  [
    'perplexity',
    post('https://api.perplexity.ai/search', {
      query: QUERY,
      max_results: 3,
      search_domain_filter: ['a.example', '-b.example'],
      search_after_date_filter: '1/1/2026',
      search_before_date_filter: '1/31/2026',
    }),
    { ...BOTH, ...JANUARY },
    { error: { message: 'No credit' } },
  ],
  [
    'arxiv',
    get('https://export.arxiv.org/api/query', { search_query: DATED, id_list: '', start: 6, max_results: 3 }),
    { query: DATED, offset: 6, after: JANUARY.after, before: '2026-01-31T23:59:59.000Z' },
    '<feed><entry><id>https://arxiv.org/api/errors#x</id><title>Error</title><summary>No credit</summary></entry></feed>',
  ],
  [
    'semantic-scholar',
    get('https://api.semanticscholar.org/graph/v1/paper/search', {
      query: QUERY,
      limit: 3,
      offset: 6,
      fields: 'title,url,abstract,publicationDate,authors.name',
      publicationDateOrYear: '2026-01',
    }),
    { offset: 6, ...JANUARY },
    { message: 'No credit', code: '429' },
  ],
  [
    'semantic-scholar',
    get('https://api.semanticscholar.org/graph/v1/snippet/search', { query: QUERY, limit: 3, year: '-2025' }),
    { before: '2025-12-31T23:59:59.999Z' },
    { error: 'No credit' },
  ],
  [
    'pubmed',
    get(`${EUTILS}/esearch.fcgi`, {
      db: 'pubmed',
      term: QUERY,
      retmax: 3,
      retstart: 6,
      mindate: '2026',
      maxdate: '2026/01/31',
    }),
    { offset: 6, ...JANUARY },
    '<eSearchResult><ERROR>No credit</ERROR></eSearchResult>',
  ],
  [
    'pubmed',
    get(`${EUTILS}/esearch.fcgi`, { term: QUERY, retmax: 3, retmode: 'json', reldate: 7, usehistory: 'y' }),
    LAST_WEEK,
    { esearchresult: { ERROR: 'No credit' } },
  ],
  ...[{}, { accept: 'application/json' }].map((headers) => [
    'jina',
    {
      ...get('https://s.jina.ai/', { q: QUERY, num: 3, page: 3 }),
      headers: { ...headers, 'x-site': 'https://a.example' },
    },
    { offset: 6, includeDomains: ['a.example'] },
    { data: null, code: 402, name: 'InsufficientBalanceError', message: 'No credit' },
  ]),
  [
    'duckduckgo',
    get('https://html.duckduckgo.com/html/', { q: QUERY, s: 10, df: '2026-01-01..2026-01-31' }),
    { count: 10, offset: 10, ...JANUARY },
    { error: 'No credit' },
  ],
  [
    'duckduckgo',
    form('https://lite.duckduckgo.com/lite/', { q: QUERY, df: 'w' }),
    { count: 10, ...LAST_WEEK },
    { error: 'No credit' },
  ],
  [
    'duckduckgo',
    get('https://links.duckduckgo.com/d.js', { q: QUERY, s: 0, df: 'a', vqd: '4-1' }),
    { count: 25 },
    { error: 'No credit' },
  ],
  [
    'duckduckgo',
    get('https://duckduckgo.com/news.js', { q: QUERY, o: 'json', df: 'w' }),
    { count: 30, ...LAST_WEEK },
    { error: 'No credit' },
  ],
  [
    'searchapi',
    get('https://www.searchapi.io/api/v1/search', {
      engine: 'google_news',
      q: QUERY,
      num: 3,
      page: 3,
      time_period: 'last_year',
      time_period_min: '01/01/2026',
      time_period_max: '01/31/2026',
    }),
    { offset: 6, ...JANUARY },
    { error: 'No credit' },
  ],
  [
    'google-news',
    get('https://news.google.com/rss/search', { q: `${QUERY} when:7d`, hl: 'en-US' }),
    { query: `${QUERY} when:7d`, count: 100, ...LAST_WEEK },
    { error: 'No credit' },
  ],
];

export const article = (name) => `https://en.wikipedia.org/wiki/${name}`;
export const DOCUMENTS = [
  {
    url: article('Z%C3%BCrich_(city)'),
    title: 'Zürich (city)',
    text: 'Rates <rose> & "held" 🙂\n\nthen fell.',
    published: '2026-01-15T00:00:00.000Z',
  },
  { url: article('Bank'), title: 'Bank', text: 'An undated page.', published: null },
];
