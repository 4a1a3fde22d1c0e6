import { expect, test } from 'vitest';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';
import { servedTo, trials } from './trials.ts';

const PAGES = [
  { url: 'https://bank.example/rates', title: 'Rates held', text: 'The bank held its policy rate.' },
  { url: 'https://stats.example/jobs', title: 'Jobs report', text: 'Unemployment rose in January.' },
  { url: 'https://shops.example/prices', title: 'Prices', text: 'Inflation slowed again.' },
];
const apiKey = 'sk-7Hq2Lm9Xv4Rt8Bn3Wc6Yd1Zp';
const fromGoogle = (items = []) => items.map(({ link, title, snippet }) => ({ url: link, title, text: snippet }));
const toGoogle = PAGES.map(({ url, title, text }) => ({ link: url, title, snippet: text }));

// Each SDK is imported inside a trial, as a scenario's are: some keep the fetch that they first see.
const tavily = async () => (await import('@tavily/core')).tavily({ apiKey });
const exa = async () => new (await import('exa-js')).Exa(apiKey);
const firecrawl = async () => new (await import('@mendable/firecrawl-js')).Firecrawl({ apiKey });

const SDKS = {
  tavily: {
    origin: 'https://api.tavily.com',
    reply: tavilyReply('q', PAGES),
    search: async (query, maxResults) =>
      (await (await tavily()).search(query, { maxResults })).results.map(({ url, title, content }) => ({
        url,
        title,
        text: content,
      })),
    fetch: async (url) => (await (await tavily()).extract([url])).results[0].rawContent,
  },
  exa: {
    origin: 'https://api.exa.ai',
    reply: { requestId: '1', results: PAGES },
    search: async (query, numResults) =>
      (await (await exa()).search(query, { numResults })).results.map(({ url, title, text }) => ({ url, title, text })),
    fetch: async (url) => (await (await exa()).getContents(url)).results[0].text,
  },
  serpapi: {
    origin: 'https://serpapi.com',
    reply: { search_metadata: { status: 'Success' }, organic_results: toGoogle },
    search: async (q, num) =>
      fromGoogle(
        (await (await import('serpapi')).getJson({ engine: 'google', api_key: apiKey, q, num })).organic_results,
      ),
  },
  google: {
    origin: 'https://customsearch.googleapis.com',
    reply: { kind: 'customsearch#search', items: toGoogle },
    search: async (q, num) =>
      fromGoogle(
        (
          await (
            await import('@googleapis/customsearch')
          )
            .customsearch('v1')
            .cse.list({ auth: apiKey, cx: 'c', q, num })
        ).data.items,
      ),
  },
  firecrawl: {
    origin: 'https://api.firecrawl.dev',
    reply: { success: true, data: { web: PAGES.map(({ url, title, text }) => ({ url, title, description: text })) } },
    search: async (query, limit) =>
      (await (await firecrawl()).search(query, { limit })).web.map(({ url, title, description }) => ({
        url,
        title,
        text: description,
      })),
    fetch: async (url) => (await (await firecrawl()).scrape(url, { formats: ['markdown'] })).markdown,
  },
};

async function served(sdk, answer = () => SDKS[sdk].reply) {
  const server = await loopback(answer);
  const ask = ({ via, query, count, url }) => (url ? SDKS[via].fetch(url) : SDKS[via].search(query, count));
  return { server, ...trials(ask, { live: { routes: { [SDKS[sdk].origin]: server.origin } } }) };
}

test.each(Object.keys(SDKS))(
  'what the %s SDK recorded replays, and serves new queries through every SDK',
  async (sdk) => {
    const { server, record, replay, seen } = await served(sdk);
    const first = { via: sdk, query: 'bank outlook', count: 3 };
    await record({ first });
    expect(seen.first).toEqual(PAGES);
    await server.stop();

    seen.first = undefined;
    const others = Object.keys(SDKS).map((via) => [via, { via, query: 'unemployment in January', count: 1 }]);
    const filtered = { via: sdk, query: 'news -site:bank.example -site:stats.example', count: 3 };
    const report = await replay({
      first,
      ...Object.fromEntries(others),
      filtered,
      none: { ...first, evidence: 'none' },
    });
    expect(seen).toEqual({
      first: PAGES,
      ...Object.fromEntries(others.map(([via]) => [via, [PAGES[1]]])),
      filtered: [PAGES[2]],
      none: [],
    });
    expect(servedTo(report, 'first')).toMatchObject({ exact: 1, pool: 0, missed: 0 });
    expect(servedTo(report, sdk)).toMatchObject({ exact: 0, pool: 1, missed: 0 });
  },
);

test('a recorded page is fetched through any SDK, and any other page is a miss that the SDK quotes', async () => {
  const { record, replay, seen } = await served('exa');
  const first = { via: 'exa', query: 'bank outlook', count: 3 };
  await record({ first });
  for (const via of ['tavily', 'exa', 'firecrawl']) {
    const report = await replay({
      first,
      known: { via, url: PAGES[0].url },
      unknown: { via, url: 'https://bank.example/minutes' },
    });
    expect(seen.known).toBe(PAGES[0].text);
    expect(seen.unknown.thrown, via).toContain('bank.example/minutes');
    expect(servedTo(report, 'unknown').missed).toBe(1);
  }
});

test('an error under status 200 is quoted and not frozen, so recording again gets the documents', async () => {
  const replies = [{ search_metadata: { status: 'Error' }, error: 'Your plan is used up' }];
  const { record, seen } = await served('serpapi', () => replies.shift() ?? SDKS.serpapi.reply);
  const first = { via: 'serpapi', query: 'bank outlook', count: 3 };
  expect(JSON.stringify(await record({ first }))).toContain('Your plan is used up');
  await record({ first });
  expect(seen.first).toEqual(PAGES);
});

const MESSAGE = {
  id: 'msg_1',
  type: 'message',
  role: 'assistant',
  model: 'm',
  content: [],
  usage: { input_tokens: 100, output_tokens: 10 },
};
const RESPONSE = {
  id: 'resp_1',
  object: 'response',
  model: 'm',
  output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Likely 🙂' }] }],
  usage: { input_tokens: 100, output_tokens: 10 },
};
const MODEL_REPLIES = {
  '/v1/chat/completions': [
    chatReply('Likely 🙂'),
    ['Likely', ' 🙂'].map((content) => ({ ...chatReply(''), choices: [{ index: 0, delta: { content } }] })),
  ],
  '/v1/responses': [
    RESPONSE,
    [
      { type: 'response.output_text.delta', delta: 'Likely 🙂' },
      { type: 'response.completed', response: RESPONSE },
    ],
  ],
  '/v1/messages': [
    { ...MESSAGE, content: [{ type: 'text', text: 'Likely 🙂' }] },
    [
      { type: 'message_start', message: MESSAGE },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Likely 🙂' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 10 } },
      { type: 'message_stop' },
    ],
  ],
};

async function askModels({ tools }) {
  const openai = new (await import('openai')).OpenAI({ apiKey, baseURL: 'https://api.openai.com/v1' });
  const claude = new (await import('@anthropic-ai/sdk')).Anthropic({ apiKey, baseURL: 'https://api.anthropic.com' });
  const chat = { model: 'm', messages: [{ role: 'user', content: 'Will it?' }], max_tokens: 10 };
  const joined = async (stream, piece) => {
    let text = '';
    for await (const event of await stream) text += piece(event) ?? '';
    return text;
  };
  return [
    (await openai.chat.completions.create(chat)).choices[0].message.content,
    await joined(openai.chat.completions.create({ ...chat, stream: true }), ({ choices }) => choices[0].delta.content),
    (await openai.responses.create({ model: 'm', input: 'Will it?', tools })).output_text,
    await joined(openai.responses.create({ model: 'm', input: 'Will it?', stream: true }), ({ delta }) => delta),
    (await claude.messages.create(chat)).content[0].text,
    await claude.messages.stream(chat).finalText(),
  ];
}

async function servedModels(settings) {
  const server = await loopback(({ url, json }, response) => {
    const [plain, events] = MODEL_REPLIES[url.pathname];
    if (!json.stream) return plain;
    response.setHeader('content-type', 'text/event-stream');
    response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    );
  });
  const routes = { 'https://api.openai.com': server.origin, 'https://api.anthropic.com': server.origin };
  return { server, ...trials(askModels, { live: { routes }, ...settings }) };
}

test('the OpenAI and Anthropic SDKs accept replayed answers, plain and streamed, with their cost', async () => {
  const { server, record, replay, seen } = await servedModels({ prices: { m: { input: 1, output: 10 } } });
  await record({ first: {} });
  await server.stop();
  seen.first = undefined;
  const [config] = (await replay({ first: {} })).configs;
  expect(seen.first).toEqual(Array(6).fill('Likely 🙂'));
  expect(config.modelCalls).toMatchObject({ live: 0, replayed: 6 });
  expect(config.tokens).toEqual({ input: 600, cachedInput: 0, output: 60 });
  expect(config.cost.total).toBeCloseTo((600 * 1 + 60 * 10) / 1e6, 12);
});

test.each([false, true])(
  'with allowProviderSearch %s, a search inside the provider is trusted likewise',
  async (allowProviderSearch) => {
    const { record, replay } = await servedModels({ allowProviderSearch });
    const first = { tools: [{ type: 'web_search' }] };
    await record({ first });
    expect((await replay({ first })).trusted).toBe(allowProviderSearch);
  },
);
