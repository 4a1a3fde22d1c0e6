import { tryParseJson } from '../../domain/json.ts';
import { amountOf, type Fields, recordsOf, spellingOf } from '../fields.ts';
import { all, type Element, escaped, first, parseHtml, textIn } from '../markup.ts';
import { between, lastPeriod, searchOf } from '../search-request.ts';
import { hasMore, hostOf, NO_DATE, offsetOf } from '../synthesis.ts';
import { type Asking, type Endpoint, type Served, type WireProvider, wireProvider } from '../wire-provider.ts';

const REDIRECT = '//duckduckgo.com/l/?uddg=';
const CHALLENGE = { error: 'it took the client for a robot, and sent a challenge. Search more slowly' };

/** `df` is "w" for the past week, or "2024-01-01..2024-03-31". A request cannot set the size of a page. */
const reader =
  (count: number): Endpoint['read'] =>
  ({ options: { q, s, df } }, now) => {
    const [start, end] = spellingOf(df).split('..');
    const dates = [end === undefined ? lastPeriod(start, 1, now) : between(start, end, now)];
    return searchOf({ query: q, count, offset: amountOf(s), dates }, now);
  };

function resultOf(link: Element | undefined, parts: Element[], snippet: string): Fields[] {
  const href = link?.attribs.href ?? '';
  const url = href.includes('/l/?') ? new URLSearchParams(href.replace(/^.*?\?/, '')).get('uddg') : href;
  const spans = all({ children: parts }, 'span').map((span) => textIn(span) ?? '');
  const published = spans.find((text) => /^\d{4}-\d\d-\d\dT[\d:.]+$/.test(text));
  const isAdvert = url?.includes('duckduckgo.com/y.js');
  return link && !isAdvert ? [{ url, title: textIn(link), text: textIn({ children: parts }, snippet), published }] : [];
}

/** The lite page gives a result several rows of a table, of which the first holds the link. */
function parsePage(text: string, status: number): Fields | undefined {
  const page = parseHtml(text);
  if (status === 202 || first(page, '.anomaly-modal__title')) return CHALLENGE;
  const rows = all(page, 'tr');
  const starts = rows.flatMap((row, at) => (first(row, '.result-link') ? at : []));
  const results = [
    ...all(page, '.result').flatMap((result) => resultOf(first(result, '.result__a'), [result], '.result__snippet')),
    ...starts.flatMap((at, turn) =>
      resultOf(first(rows[at], '.result-link'), rows.slice(at, starts[turn + 1]), '.result-snippet'),
    ),
  ];
  const isKnown = results.length > 0 || /No\s+(more )?results/.test(text);
  return isKnown && /<\/html>\s*$/i.test(text) ? { results } : undefined;
}

/** A page that was asked for by GET links through a redirect. */
function partsOf({ url, title, text, published }: Served, { method }: Asking): Record<string, string> {
  const href = escaped(method === 'GET' ? REDIRECT + encodeURIComponent(url.toWellFormed()) : url);
  const date = published ? `<span class="timestamp">${published.slice(0, 19)}.0000000</span>` : '';
  return { href, title: escaped(title), text: escaped(text), host: hostOf(url), date };
}

function pageEndpoint(path: RegExp, empty: string, list: (parts: Record<string, string>[]) => string): Endpoint {
  return {
    path,
    read: reader(10),
    text: { type: 'text/html', parse: parsePage },
    results: (body) => body.results,
    write(documents, asking, lookup) {
      const next = Object.entries({
        q: asking.options.q,
        s: offsetOf(lookup) + documents.length,
        df: asking.options.df,
      });
      const inputs = next.map(([name, value]) => `<input type="hidden" name="${name}" value="${escaped(value)}">`);
      const form = `<div class="nav-link"><form method="post"><input type="submit" value="Next">${inputs.join('')}</form></div>`;
      const results =
        documents.length > 0
          ? list(documents.map((document) => partsOf(document, asking)))
          : `<div class="no-results">${empty}</div>`;
      return `<!DOCTYPE html>\n<html><body><div id="links" class="results">\n${results}\n${hasMore(documents, lookup) ? form : ''}</div></body></html>\n`;
    },
  };
}

const html = pageEndpoint(/\/html$/, 'No  results.', (results) =>
  results
    .map(({ href, title, text, host, date }) =>
      [
        '<div class="result results_links results_links_deep web-result"><div class="links_main links_deep result__body">',
        `<h2 class="result__title"><a rel="nofollow" class="result__a" href="${href}">${title}</a></h2>`,
        `<div class="result__extras"><div class="result__extras__url"><a class="result__url" href="${href}">${host}</a>${date}</div></div>`,
        `<a class="result__snippet" href="${href}">${text}</a></div></div>`,
      ].join('\n'),
    )
    .join('\n'),
);

const lite = pageEndpoint(/\/lite$/, 'No more results.', (results) => {
  const rows = results.flatMap(({ href, title, text, host, date }) => [
    `<td><a rel="nofollow" href="${href}" class='result-link'>${title}</a></td>`,
    `<td class='result-snippet'>${text}</td>`,
    `<td><span class='link-text'>${host}</span>${date}</td>`,
    '<td></td>',
  ]);
  return `<table>${rows.map((row) => `<tr>${row}</tr>`).join('\n')}</table>`;
});

/** The script that duckduckgo.com itself loads. Its list ends in a link to the next page, or in "EOF". */
const script: Endpoint = {
  path: /\/d\.js$/,
  read: reader(25),
  text: {
    type: 'application/javascript',
    parse(text) {
      if (/^[^[]*DDG\.deep\.(anomalyDetectionBlock|is506)/.test(text)) return CHALLENGE;
      const loaded = [...text.matchAll(/\.load\('(\w+)', ?([[{].*?[\]}])\);DDG\./g)];
      const blocks = Object.fromEntries(
        loaded.map(([, name, json = '']) => [name, tryParseJson(json.replaceAll('\t', ' '))]),
      );
      const results = recordsOf(blocks.d).filter(({ n, t }) => n === undefined && t !== 'EOF');
      return blocks.d && /[;}]\s*$/.test(text) ? { ...blocks, results } : undefined;
    },
  },
  results: (body) => body.results,
  document: ({ u, t, a, e }) => ({ url: u, title: t, text: textIn(parseHtml(spellingOf(a))), published: e }),
  write(documents) {
    const results = documents.map(
      ({ url, title, text, published, recorded }) =>
        recorded ?? { u: url, c: url, t: title ?? '', a: escaped(text), i: hostOf(url), e: published?.slice(0, 19) },
    );
    const list = JSON.stringify([...results, results.length > 0 ? { n: '' } : { t: 'EOF' }]);
    return `DDG.pageLayout.load('d',${list});DDG.duckbar.load('images');`;
  },
};

const news: Endpoint = {
  path: /\/news\.js$/,
  read: reader(30),
  results: (body) => body.results,
  document: ({ url, title, excerpt, date }) => ({ url, title, text: excerpt, published: date }),
  write: (documents, { options }) => ({
    query: options.q,
    results: documents.map(
      ({ url, title, text, published, recorded }) =>
        recorded ?? {
          url,
          title: title ?? '',
          excerpt: text,
          date: Date.parse(published ?? NO_DATE) / 1000,
          source: hostOf(url),
        },
    ),
  }),
};

/** Before a script or news search, a client loads this page for its `vqd` token. It holds no results. */
const token: Endpoint = {
  path: /^$/,
  when: ({ options }) => typeof options.q === 'string' && !options.format,
  read: () => ({ kind: 'fetch', urls: [] }),
  text: {
    type: 'text/html',
    parse: (text, status) => (status === 202 ? CHALLENGE : text.includes('vqd=') ? { results: [] } : undefined),
  },
  results: (body) => body.results,
  write: () => '<!DOCTYPE html>\n<html><head><script>vqd="4-0";</script></head><body></body></html>\n',
};

export const duckduckgo: WireProvider = wireProvider({
  name: 'duckduckgo',
  hosts: ['duckduckgo.com', 'html.duckduckgo.com', 'lite.duckduckgo.com', 'links.duckduckgo.com'],
  noise: ['vqd'],
  endpoints: { html, lite, script, news, token },
});
