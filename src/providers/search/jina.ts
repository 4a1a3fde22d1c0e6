import { unescape as decoded } from 'node:querystring';
import { isRecord } from '../../domain/json.ts';
import { complaintIn, quote } from '../complaint.ts';
import { amountOf, type Fields, spellingOf, textOf, textsOf } from '../fields.ts';
import { fetchOf, pageOf, searchOf } from '../search-request.ts';
import {
  type Asking,
  type Endpoint,
  type Served,
  type WireDocument,
  type WireProvider,
  wireProvider,
} from '../wire-provider.ts';
import { formatOf, isPlain, wantsJson } from './jina-headers.ts';

/** The labels of the plain-text format, and the JSON fields that they stand for. */
const LABELS = {
  Title: 'title',
  'URL Source': 'url',
  Description: 'description',
  'Published Time': 'publishedTime',
  Date: 'date',
  Warning: 'warning',
};

function fieldsIn(head: string, prefix = ''): Fields {
  const lines = head.split('\n');
  const labelled = (label: string): string | undefined =>
    lines
      .find((line) => line.startsWith(`${prefix}${label}:`))
      ?.slice(prefix.length + label.length + 1)
      .trim();
  return Object.fromEntries(Object.entries(LABELS).map(([label, field]) => [field, labelled(label)]));
}

function linesOf(item: Fields, prefix = ''): string[] {
  return Object.entries(LABELS).flatMap(([label, field]) =>
    typeof item[field] === 'string' ? `${prefix}${label}: ${item[field].replace(/\s+/g, ' ')}` : [],
  );
}

/** Numbered blocks: labelled lines, and then the page. Only the next number starts a block, whatever a page holds. */
function parseResults(text: string): Fields | undefined {
  if (!text.startsWith('[1] ')) return text === '\n' ? { data: [] } : undefined;
  const data: Fields[] = [];
  for (let start = 0; start >= 0; ) {
    const next = text.indexOf(`\n\n[${data.length + 2}] Title:`, start + 1);
    const [head = '', ...page] = text
      .slice(start, next < 0 ? undefined : next)
      .trim()
      .split('\n\n');
    data.push({ ...fieldsIn(head, `[${data.length + 1}] `), content: page.join('\n\n') });
    start = next;
  }
  return { data };
}

function parsePage(text: string): Fields | undefined {
  const [head = '', ...page] = text.split('\nMarkdown Content:\n');
  if (page.length === 0) return undefined;
  return { data: { ...fieldsIn(head), content: page.join('\nMarkdown Content:\n').replace(/\n$/, '') } };
}

const documentIn = ({ url, title, description, content, publishedTime, date }: Fields): WireDocument => ({
  url,
  title,
  text: description || content,
  published: publishedTime ?? date,
  page: content,
});

function itemOf({ url, title, text, published, related }: Served): Fields {
  return related ?? { title: title ?? '', url, description: text, publishedTime: published ?? undefined };
}

const envelope = (data: unknown): Fields => ({ code: 200, status: 20000, data, meta: { usage: { tokens: 0 } } });

/** The page's own address follows the reader's, or is posted. */
function targetOf({ url, options, method }: Asking): string | undefined {
  const path = url.pathname.slice(1) + url.search;
  const whole = /^(?:[^?]*?\/)??(https?(:|%3A).*)/i.exec(path)?.[1];
  if (whole) return /^https?:/i.test(whole) ? whole : decoded(whole);
  if (method === 'POST' && url.pathname === '/') return textOf(options.url);
  return url.hostname === 'r.jina.ai' && /^[^/]+\.\w/.test(path) ? `https://${path}` : undefined;
}

/** Its reply has status 200 also when the page's server was busy or broken. */
const outageIn = ({ warning }: Fields): string | undefined =>
  /Target URL returned error (408|429|5\d\d).*/.exec(spellingOf(warning))?.[0];

const reader: Endpoint = {
  path: /^/,
  when: (asking) => asking.url.hostname !== 's.jina.ai' && isPlain(asking) && targetOf(asking) !== undefined,
  read: (asking) => fetchOf(targetOf(asking)),
  text: { type: 'text/plain', parse: parsePage },
  results: ({ data }) => (isRecord(data) && !outageIn(data) ? [data] : undefined),
  complaint: (body) => (isRecord(body.data) ? quote(outageIn(body.data) ?? '') : complaintIn(body)),
  document: (page, asking) => ({ ...documentIn(page), url: targetOf(asking), text: page.content }),
  write([document], asking) {
    const item = document ? itemOf(document) : { title: '', url: targetOf(asking) };
    const content = document?.page ?? '';
    if (wantsJson(asking)) return envelope({ ...item, content });
    return `${linesOf({ ...item, description: null }).join('\n\n')}\n\nMarkdown Content:\n${content}\n`;
  },
};

/** The query is the path, where it is not in `q`. */
function queryOf({ url, options }: Asking): unknown {
  const path = url.hostname === 's.jina.ai' ? decoded(url.pathname.slice(1)) : '';
  return options.q ?? (/^[^/]+$| /.test(path) ? path : undefined);
}

const search: Endpoint = {
  path: /^/,
  when: (asking) => asking.url.hostname !== 'r.jina.ai' && asking.options.type !== 'images' && isPlain(asking),
  count: { option: 'num', most: 20 },
  read(asking, now) {
    const { page, num, count, site } = asking.options;
    const includeDomains = [...textsOf(site), ...textsOf(asking.headers['x-site'])];
    return searchOf({ query: queryOf(asking), ...pageOf(page, amountOf(num ?? count) ?? 10), includeDomains }, now);
  },
  text: { type: 'text/plain', parse: parseResults },
  results: (body) => body.data,
  document: documentIn,
  write(documents, asking) {
    const items = documents.map((document): Fields => {
      const content = formatOf(asking) === 'no-content' ? undefined : (document.page ?? document.text);
      return { ...itemOf(document), content };
    });
    if (wantsJson(asking)) return envelope(items);
    const blocks = items.map((item, rank) => {
      // A line cannot hold a description of several, which the page then stands for.
      const isLong = item.content && spellingOf(item.description).includes('\n');
      const lines = linesOf(isLong ? { ...item, description: '' } : item, `[${rank + 1}] `);
      return [lines.join('\n'), ...textsOf(item.content || [])].join('\n\n');
    });
    return `${blocks.join('\n\n')}\n`;
  },
};

export const jina: WireProvider = wireProvider({
  name: 'jina',
  hosts: ['r.jina.ai', 's.jina.ai'],
  endpoints: { reader, search },
  requestFor({ status, data }) {
    if (status !== 20000) return undefined;
    return isRecord(data) ? { url: `https://r.jina.ai/${spellingOf(data.url)}` } : { url: 'https://s.jina.ai/?q=' };
  },
});
