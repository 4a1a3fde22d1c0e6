// Each parser that we wrote, with well-formed samples to spoil. `run` gets the bytes, and a file that holds them.
import { stringify } from 'yaml';
import { parseRequest } from '../../build/domain/http.js';
import { Inspector } from '../../build/evidence/inspector.js';
import { scanDocuments } from '../../build/guards/scanners/default.js';
import { readPublished } from '../../build/providers/dates.js';
import { MODEL_APIS, SEARCH_PROVIDERS } from '../../build/providers/index.js';
import { parseDate } from '../../build/tables/dates.js';
import { readForecasts } from '../../build/tables/read-forecasts.js';
import { readLabels } from '../../build/tables/read-labels.js';
import { readOutcomes } from '../../build/tables/read-outcomes.js';
import { readQuestions } from '../../build/tables/read-questions.js';
import { parseJson } from '../../build/tables/text/parse-json.js';
import { parseYaml } from '../../build/tables/text/parse-yaml.js';
import { readTraffic } from '../../build/transfer/formats/read-traffic.js';

const NOW = new Date('2026-02-07');
const json = JSON.stringify;
const jsonLines = (rows) => rows.map((row) => json(row)).join('\n');

const ROWS = [
  { id: 'a', text: 'Up, or "down"?', asOf: '17/02/2026', outcome: 'yes', p: '62%', label: 1, config: 'x' },
  { id: 'b', text: 'Café?', asOf: 'Feb 7, 2026 3:04 PM', outcome: 0, p: 0.3, label: 0, config: 'y' },
];
const delimited = (separator) =>
  [Object.keys(ROWS[0]), ...ROWS.map(Object.values)]
    .map((row) => row.map((cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator))
    .join('\n');
const TABLES = [
  ...[delimited(','), `Title\n\n${delimited(';')}`, Buffer.from(`\ufeff${delimited('\t')}`, 'utf16le')],
  ...[json(ROWS), json({ rows: ROWS }), json({ a: ROWS[0], b: { ...ROWS[1], meta: { result: 1 } } }), jsonLines(ROWS)],
  json({ columns: Object.keys(ROWS[0]), data: ROWS.map(Object.values) }),
  json({ id: ['a'], text: ['A?'], outcome: [1], p: [0.5], label: [0] }),
];

const DOCUMENTS = [
  { url: 'https://news.test/a', title: 'Rates <b>rise</b>', text: 'They rose.', published: NOW.toJSON() },
];
const SEARCH = {
  query: 'rates site:news.test',
  q: 'rates',
  max_results: 3,
  start_date: '2026-01-01',
  api_key: 'k-12345678',
};
const PATHS = [
  '/search',
  '/res/v1/web/search',
  '/customsearch/v1',
  '/v2/everything',
  '/v2/search',
  '/w/api.php',
  '/v1/news/search',
];
const QUERY = '?q=rates&query=rates&action=query&list=search&srsearch=rates&format=json&count=3&freshness=pw';
const request = (url, body) => ({
  method: 'POST',
  url,
  headers: { authorization: 'Bearer k-12345678' },
  body: Buffer.from(body),
});
const reply = (body) => ({ status: 200, headers: {}, body });

/** For each provider that answers one of the usual paths: a search, and its own reply to it. */
const SEARCHES = SEARCH_PROVIDERS.flatMap((provider) => {
  for (const path of PATHS) {
    const parsed = parseRequest(request(`https://search.test${path}${QUERY}`, json(SEARCH)));
    const lookup = provider.readRequest(parsed, NOW);
    if (lookup) return { provider, url: parsed.url.href, body: provider.writeResponse(DOCUMENTS, parsed, lookup).body };
  }
  return [];
});

function capture(raw, body, sources = []) {
  const inspector = new Inspector({ sources });
  inspector.capture(
    inspector.inspect(raw, () => NOW),
    reply(body),
    NOW,
  );
}

const usage = { prompt_tokens: 1, completion_tokens: 2, input_tokens: 1, output_tokens: 2 };
const events = (...all) => all.map((event) => `data: ${json(event)}\n\n`).join('');
const MODEL_REPLIES = [
  json({ model: 'm', usage, choices: [{ message: { content: 'Hi', annotations: [{ url_citation: { url: 'u' } }] } }] }),
  json({
    model: 'm',
    usage,
    type: 'message',
    content: [
      { type: 'text', text: 'Hi' },
      { type: 'server_tool_use', input: {} },
    ],
  }),
  json({
    model: 'm',
    usage,
    object: 'response',
    output: [{ type: 'message', content: [{ type: 'output_text', text: 'Hi' }] }],
  }),
  json({ candidates: [{ content: { parts: [{ text: 'Hi' }] }, groundingMetadata: { webSearchQueries: ['q'] } }] }),
  `${events({ choices: [{ delta: { content: 'Hi' } }] }, { usage })}data: [DONE]\n\n`,
  events(
    { type: 'message_start', message: { model: 'm', usage } },
    { type: 'content_block_delta', delta: { text: 'Hi' } },
  ),
  jsonLines([{ message: { content: 'H' } }, { done: true, eval_count: 2 }]),
];

const url = 'https://api.tavily.com/search';
const [asked, answered] = [json(SEARCH), SEARCHES[0].body.toString()];
const headers = [{ name: 'content-type', value: 'application/json' }];
const CASSETTE = {
  interactions: [
    {
      request: { method: 'POST', uri: url, body: asked, headers: { accept: ['*/*'] } },
      response: { status: { code: 200 }, body: { string: answered }, headers: { 'content-encoding': ['gzip'] } },
    },
  ],
};
const HAR_ENTRY = {
  startedDateTime: NOW,
  request: { method: 'POST', url, headers, postData: { text: asked, params: [{ name: 'a', value: 'b' }] } },
  response: { status: 200, headers, content: { text: btoa(answered), encoding: 'base64', mimeType: 'text/plain' } },
};
const TRAFFIC = [
  ...[json({ log: { entries: [HAR_ENTRY] } }), json(CASSETTE), stringify(CASSETTE)],
  ...SEARCHES.map(({ body }) => body),
  jsonLines([
    { samefacts: 'evidence', version: 1 },
    { question: { id: 'a', text: 'A?' } },
    {
      question: 'a',
      capturedAt: NOW,
      request: { method: 'POST', url, text: asked },
      response: { status: 200, text: answered },
    },
    { end: true },
  ]),
];

export const TARGETS = {
  questions: { samples: TABLES, run: (_, file) => readQuestions(file()) },
  outcomes: { samples: TABLES, run: (_, file) => readOutcomes(file()) },
  forecasts: { samples: TABLES, run: (_, file) => readForecasts(file()) },
  labels: { samples: TABLES, run: (_, file) => readLabels(file()) },
  json: {
    samples: [`// note\n${json(ROWS, null, 1).replace(/\n]$/, ',]')}`],
    run: (bytes) => parseJson(`${bytes}`, 'file'),
  },
  yaml: {
    samples: ['a: &a { x: [1, "b"] }\nb:\n  <<: *a\n  c: |\n    text\n'],
    run: (bytes) => parseYaml(`${bytes}`, 'file'),
  },
  dates: {
    samples: ['Sat, 07 Feb 2026 23:00:00 GMT', '2026-02-07T11:46:13.18+01:00', '4 days ago', '46060', '2/7/26 1:05 pm'],
    run: (bytes) => [parseDate(`${bytes}`, 'day-first'), readPublished(`${bytes}`, NOW)],
  },
  imports: {
    samples: TRAFFIC,
    async run(_, file) {
      const traffic = await readTraffic(file(), { skip() {} });
      for await (const { request, response } of traffic.entries()) if (request) capture(request, response.body);
    },
  },
  'search requests': {
    samples: [asked, new URLSearchParams(SEARCH).toString()],
    run(bytes) {
      for (const { provider, url } of SEARCHES) {
        const raw = request(bytes[0] === asked.charCodeAt(0) ? url : `${url.replace(/\?.*/, '')}?${bytes}`, bytes);
        const seen = new Inspector({ sources: [{ provider: provider.name, origin: 'https://search.test' }] }).inspect(
          raw,
          () => NOW,
        );
        if (seen.lookup) provider.writeResponse(DOCUMENTS, seen.request, seen.lookup);
      }
    },
  },
  'search replies': {
    samples: SEARCHES.map(({ body }) => body),
    run(bytes) {
      for (const { provider, url } of SEARCHES)
        provider.readResponse(reply(bytes), parseRequest(request(url, asked)), NOW);
    },
  },
  'model requests': {
    samples: [
      json({ model: 'm', messages: [{ role: 'user', content: 'Hi' }], tools: [{ type: 'web_search' }], max_tokens: 9 }),
    ],
    run(bytes) {
      for (const path of ['chat/completions', 'messages', 'responses', 'models/m:generateContent']) {
        capture(request(`https://model.test/v1/${path}`, bytes), Buffer.from('{}'));
      }
    },
  },
  'model replies': { samples: MODEL_REPLIES, run: (bytes) => MODEL_APIS.map((api) => api.readResponse(reply(bytes))) },
  'token replies': {
    samples: [json({ access_token: 'k-12345678', data: { token: 'k-87654321' } }), 'scope=a&access_token=k-12345678'],
    run: (bytes) => capture(request('https://auth.test/oauth/token', ''), bytes),
  },
  scanner: {
    samples: [
      'Rates rose, the bank said. <!-- see https://news.test/a?b=c --> Read the [report](https://news.test/b).',
    ],
    run: (bytes) => scanDocuments([{ ...DOCUMENTS[0], text: `${bytes}` }]),
  },
};
