import { readFileSync, rmSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { frozenSearch } from '../../src/index.ts';
import { liveResponse } from '../../src/traffic/mcp/live-response.ts';
import { LiveServer } from '../../src/traffic/mcp/live-server.ts';
import { probabilities, trialsIn } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';
import { mcpOverHttp, mcpWorkspace } from '../support/mcp.ts';
import { post, questions, reasons, roundTrip, services, study } from '../support/study.ts';

const KEY = 'mcp-Zq81LmPw0Xc7Rt52Kd9A';

const SDKS = {
  1: `import { Client } from '@modelcontextprotocol/sdk/client/index.js';
      import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
      import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';`,
  2: `import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
      import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';`,
};

/** It connects, and lists the tools, on import. Its forecast says whether every result is about its own question. */
const agent = (sdk, transport, modelOrigin) => `${SDKS[sdk]}
  export const client = new Client({ name: 'agent', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
  await client.connect(${transport});
  const { tools } = await client.listTools();

  export default async function forecast({ question, config }) {
    const query = config.prompt + ' ' + question.text;
    const { content, structuredContent } = await client.callTool({ name: tools[0].name, arguments: { query } });
    const { results, summary } = JSON.parse(content[0].text);
    if (JSON.stringify(structuredContent) !== content[0].text) throw new Error('two answers');
    const messages = [{ role: 'user', content: JSON.stringify([new Date(), tools, query, results]) }];
    await fetch('${modelOrigin}/v1/chat/completions', {
      method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ model: 'm', messages }),
    });
    return { probability: results.filter(({ title }) => title.includes(question.text)).length / 4, rationale: summary };
  }`;

const CONFIGS = `{ base: { prompt: 'news on' }, ...(process.env.LATER && {
  reworded: { prompt: 'the latest about' }, blind: { prompt: 'news on', evidence: 'none' } }) }`;

test.each([
  { sdk: 1, over: 'stdio', how: 'pipeline: forecast' },
  { sdk: 2, over: 'stdio', how: 'pipeline: forecast, isolate: true' },
  { sdk: 1, over: 'HTTP', how: "pipeline: './agent.mjs'" },
  { sdk: 2, over: 'HTTP', how: 'pipeline: forecast' },
  { sdk: 1, over: 'stdio', how: "pipeline: { command: [process.execPath, 'worker.mjs'], worker: true }" },
])(
  'SDK $sdk over $over, connected on import, replays with the server gone: $how',
  { tags: ['slow'] },
  async ({ sdk, over, how }) => {
    const { searchServer, modelServer } = await services();
    const remote = await mcpOverHttp(searchServer.origin);
    const transport = {
      stdio: `new StdioClientTransport({ command: process.execPath, env: { ...process.env, NEWS_API_KEY: process.env.KEY ?? '' },
      args: ['server.mjs', '${searchServer.origin}', '--api-key', process.env.KEY ?? 'none'] })`,
      HTTP: `new StreamableHTTPClientTransport(new URL('${remote.url}'), { requestInit: { headers: { authorization: 'Bearer ' + process.env.KEY } } })`,
    }[over];
    const folder = mcpWorkspace({
      'agent.mjs': agent(sdk, transport, modelServer.origin),
      'worker.mjs': `import forecast from './agent.mjs'; import { createInterface } from 'node:readline';
      for await (const line of createInterface({ input: process.stdin })) console.log(JSON.stringify(await forecast(JSON.parse(line))));`,
      's.mjs': `${how.includes('forecast') ? "import forecast from './agent.mjs';" : ''}
      export default { recording: 'r.db', questions: ${JSON.stringify(questions(3))}, clock: 'recorded', configs: ${CONFIGS}, ${how} };`,
    });
    const run = async (command, env, ...flags) => {
      const ran = await folder.run([command, 's.mjs', '--json', '--concurrency', '2', ...flags], {
        STARTS: folder.path('starts'),
        ...env,
      });
      expect(ran.code, ran.stderr + ran.stdout).toBe(0);
      return ran.json();
    };

    await run('record', { KEY });
    expect(searchServer.requests).toHaveLength(3);
    expect(readFileSync(folder.path('r.db'), 'latin1')).not.toContain(KEY);
    await Promise.all([searchServer.stop(), remote.stop()]);
    for (const name of ['server.mjs', 'starts']) rmSync(folder.path(name), { force: true });

    const report = await run('replay', { LATER: '1', TZ: 'Asia/Tokyo' });
    expect(probabilities(report)).toEqual({ base: [0.75, 0.75, 0.75], reworded: [0.75, 0.75, 0.75], blind: [0, 0, 0] });
    expect(report.configs.map(({ evidence }) => evidence)).toMatchObject([{ exact: 3 }, { pool: 3 }, { none: 3 }]);
    expect(report.configs[0].modelCalls).toMatchObject({ replayed: 3, live: 0 });
    // What the tool said about the recorded query must not reach a trial that is to have no evidence.
    expect((await trialsIn({ recording: folder.path('r.db') })).map(({ rationale }) => rationale)).toEqual([
      '',
      '',
      '',
    ]);
    await modelServer.stop();
    await run('check', {});
  },
);

async function connected(transport) {
  const client = new Client({ name: 'agent', version: '1.0.0' });
  await client.connect(transport);
  return client;
}
const overStdio = (folder, ...args) =>
  new StdioClientTransport({ command: process.execPath, args: [folder.path('server.mjs'), ...args] });
const calling = (open, name) => async (input) => {
  const client = await open(input);
  const query = `${input.config.prompt} ${input.question.text}`;
  const { content } = await client.callTool({ name, arguments: { query } }).catch(() => ({ content: [] }));
  return { probability: 0.5, rationale: content[0]?.text ?? '' };
};

test('a client that was connected before samefacts started is recorded too', async () => {
  const { searchServer } = await services();
  const client = await connected(overStdio(mcpWorkspace(), searchServer.origin));
  onTestFinished(() => client.close());
  const trip = study({ pipeline: calling(() => client, 'search_news'), questions: questions(2) });
  expect(reasons(await trip.record())).toBe('');
  const report = await trip.replay({ configs: { base: {}, other: { prompt: 'more on' } } });
  expect(report.configs.map(({ evidence }) => evidence)).toMatchObject([{ exact: 2 }, { pool: 2 }]);
  expect(searchServer.requests).toHaveLength(2);
  expect((await client.callTool({ name: 'query_table', arguments: { query: 'x' } })).content[0].text).toBe('3 rows');
});

test('a tool that is no search is never answered from the pool, and a swallowed miss spoils the run', async () => {
  const { searchServer, search, evidence } = await services();
  const { url } = await mcpOverHttp(searchServer.origin);
  const ask = calling(() => connected(new StreamableHTTPClientTransport(new URL(url))), 'query_table');
  const trip = study({ evidence, pipeline: async (input) => (await search(input.question.text)) && ask(input) });
  await trip.record();
  const report = await trip.replay({ configs: { base: {}, other: { prompt: 'SELECT' } } });
  expect(report.configs.map(({ evidence }) => evidence)).toMatchObject([{ exact: 2 }, { exact: 1, missed: 1 }]);
  expect(report.trusted).toBe(false);
});

test('two servers that differ only in an argument do not share an answer', async () => {
  const [one, other] = [await services(), await services({ search: () => ({ results: [] }) })];
  const folder = mcpWorkspace();
  const open = ({ config }) =>
    connected(overStdio(folder, config.prompt === 'a' ? one.searchServer.origin : other.searchServer.origin));
  const rows = async (prompt, question) => {
    const client = await open({ config: { prompt } });
    const { content } = await client.callTool({ name: 'query_table', arguments: { query: question.text } });
    await client.close();
    return Number.parseInt(content[0].text, 10);
  };
  const trip = study({
    pipeline: async ({ question }) => ((await rows('a', question)) - (await rows('b', question))) / 10,
  });
  expect(probabilities(await trip.record())).toEqual({ base: [0.3] });
});

test("a tool's failure is not frozen, and a top-up greets the server for itself", async () => {
  let isDown = true;
  const { searchServer } = await services({
    search: (_, response) => (isDown ? response.writeHead(503).end() : undefined),
  });
  const { url } = await mcpOverHttp(searchServer.origin);
  const pipeline = calling(() => connected(new StreamableHTTPClientTransport(new URL(url))), 'search_news');
  const trip = study({ pipeline, questions: [{ id: 'q', text: 'Will it?' }] });
  expect(reasons(await trip.record())).toMatch(/every search failed \(The search API said 503/);
  isDown = false;
  expect(reasons(await trip.record())).toBe('');
  await trip.replay({ configs: { base: {}, other: { prompt: 'more on' } } }, { topUp: true });
  expect((await trialsIn(trip))[0].rationale).toContain('All about more on Will it?');
});

test.each([
  ["An error occurred while searching: Client error '429 Too Many Requests'", false, 500],
  ['Error: rate limit exceeded', false, 500],
  ['Error performing search: timed out', false, 500],
  ['ConnectTimeoutError: timed out', false, 500],
  ['Search failed: 503', false, 500],
  ['{"error": "quota exceeded"}', false, 500],
  ['TAVILY_API_KEY not found', true, 500],
  ['Page not found', true, 200],
  ['Error correction reaches a milestone', false, 200],
  ['Talks failed to end the strike', false, 200],
  ['{"error": null, "results": []}', false, 200],
])('a tool that says %j (isError: %s) is recorded under status %i', async (text, isError, status) => {
  const result = { isError, content: [{ type: 'text', text }] };
  const response = await liveResponse(Promise.resolve({ result }), { method: 'tools/call' });
  expect([response.status, JSON.parse(response.body).result]).toEqual([status, result]);
});

test('a server that cannot start, or that was never recorded, is named', async () => {
  const folder = mcpWorkspace({ 'broken.mjs': "throw new Error('no index for ' + process.argv[3])" });
  const args = [folder.path('broken.mjs'), '--token', KEY];
  const open = () => connected(new StdioClientTransport({ command: process.execPath, args }));
  const trip = study({ pipeline: calling(open, 'search_news') });
  await trip.record();
  expect((await trialsIn(trip))[0].reason).toMatch(/MCP server .* ended \(code 1\)\. Error: no index for REDACTED/);
  expect(readFileSync(trip.recording, 'latin1')).not.toContain(KEY);
  args.push('--other');
  expect(reasons(await trip.replay())).toMatch(/no answer to "initialize" from the MCP server stdio\/broken\.mjs/);
});

test('a replay never starts a server that was not recorded', async () => {
  const { searchServer } = await services();
  const folder = mcpWorkspace();
  const args = [folder.path('server.mjs'), searchServer.origin];
  const env = { STARTS: folder.path('starts') };
  const open = () => connected(new StdioClientTransport({ command: process.execPath, args, env }));
  const trip = study({ pipeline: calling(open, 'search_news') });
  await trip.record();
  args.push('--other');
  expect(reasons(await trip.replay())).toMatch(/no answer to "initialize"/);
  expect(readFileSync(env.STARTS, 'utf8')).toBe('.');
});

test('a top-up over stdio goes live once, and a late one asks a recorded search again', async () => {
  const { searchServer } = await services();
  const folder = mcpWorkspace();
  const pipeline = async ({ config }) => {
    const client = await connected(overStdio(folder, searchServer.origin));
    const { structuredContent } = await client.callTool({ name: 'search_news', arguments: { query: config.prompt } });
    await client.close();
    return structuredContent.results[0].title.startsWith('new') ? 0.8 : 0.4;
  };
  const base = { prompt: 'old' };
  const trip = study({ pipeline, questions: [{ id: 'q', text: 'Will it?' }], configs: { base } });
  await trip.record();
  vi.setSystemTime(Date.now() + 3 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  const configs = { base, other: { prompt: 'new' } };
  for (const options of [{ topUp: true }, { topUp: true }, { offline: true }])
    expect(probabilities(await trip.replay({ configs }, options))).toEqual({ base: [0.4], other: [0.8] });
  expect(searchServer.requests.map(({ json }) => json.query)).toEqual(['old', 'new', 'old']);
  expect(trip.sql('SELECT * FROM exchanges WHERE failure IS NOT NULL')).toEqual([]);
});

describe('a server that keeps state, as a browser does', () => {
  const browsing =
    (open) =>
    async ({ config }) => {
      const client = await open();
      const [page, tool = 'snapshot'] = config.prompt.split(' ');
      await client.callTool({ name: 'browser_navigate', arguments: { url: `https://pages.example/${page}` } });
      const { content } = await client.callTool({ name: `browser_${tool}`, arguments: {} });
      return Number(content[0].text);
    };
  const configs = { low: { prompt: '0.2' }, high: { prompt: '0.9' } };
  const both = { configs: ['low', 'high'] };
  const overHttp = async () => {
    const { url } = await mcpOverHttp();
    return () => connected(new StreamableHTTPClientTransport(new URL(url)));
  };

  test('shows each trial its own page, and is first told what the recording answered in its place', async () => {
    const trip = study({ pipeline: browsing(await overHttp()), configs });
    expect(probabilities(await trip.record({}, both))).toEqual({ low: [0.2], high: [0.9] });
    const more = { configs: { ...configs, text: { prompt: '0.9 text' } } };
    expect(reasons(await trip.replay(more))).toMatch(/params\.name is "browser_text"/);
    expect(probabilities(await trip.replay(more, { topUp: true }))).toEqual({ low: [0.2], high: [0.9], text: [0.9] });
  });

  test('does not share a search of what a trial stored, or put it in the pool', async () => {
    const open = await overHttp();
    const pipeline = async ({ config }) => {
      const client = await open();
      await client.callTool({ name: 'add_note', arguments: { note: config.prompt } });
      return Number((await client.callTool({ name: 'search_notes', arguments: { query: 'odds' } })).content[0].text);
    };
    const trip = study({ pipeline, configs });
    expect(probabilities(await trip.record({}, both))).toEqual({ low: [0.2], high: [0.9] });
    expect(reasons(await trip.replay({ configs: { ...configs, other: { prompt: '0.5' } } }))).toMatch(/was missing/);
    expect(trip.sql('SELECT * FROM documents')).toEqual([]);
  });

  test('is refused where trials share it, and nothing wrong is frozen', async () => {
    const open = await overHttp();
    let client;
    const trip = study({ pipeline: browsing(() => (client ??= open())), configs });
    expect(reasons(await trip.record({}, both))).toMatch(/changed the state of one MCP server.*`isolate: true`/);
    expect(probabilities(await trip.record({ pipeline: browsing(open) }, both))).toEqual({ low: [0.2], high: [0.9] });
  });
});

test.each(['flag', 'drop'])("late text beside a tool's results is audited, under leakage: %s", async (leakage) => {
  const story = (name, date) => ({ url: `https://news.example/${name}`, title: name, snippet: `${name} news`, date });
  const text = JSON.stringify({ results: [story('early', '2024-01-02')], news: [story('late', '2024-06-01')] });
  const server = await loopback(({ json: { id } }) => ({
    jsonrpc: '2.0',
    id,
    result: { content: [{ type: 'text', text }] },
  }));
  const pipeline = async () => {
    const params = { name: 'search', arguments: { query: 'rates' } };
    const reply = await (await post(server.origin, { jsonrpc: '2.0', id: 1, method: 'tools/call', params })).text();
    return 0.5 * reply.includes('late news') + 0.25 * reply.includes('early news');
  };
  const trip = study({ pipeline, leakage, questions: [{ id: 'q', text: 'Will it?', asOf: '2024-03-01' }] });
  for (const report of [await trip.record(), await trip.replay()])
    expect([probabilities(report), report.leakage.afterAsOf]).toEqual([
      { base: [leakage === 'flag' ? 0.75 : 0.25] },
      1,
    ]);
});

test("a slow server that heard the client's probe is not greeted again", async () => {
  const live = new LiveServer();
  live.greeting = { method: 'initialize' };
  const send = async ({ method }) =>
    method === 'initialize' ? { error: { code: -32022 } } : { result: { tools: [] } };
  const ask = (method) => live.ask({ method }, send, new AbortController().signal);
  expect([await ask('initialize'), await ask('tools/list')]).toEqual([
    { error: { code: -32022 } },
    { result: { tools: [] } },
  ]);
});

test('a tool that `frozenSearch` wraps is recorded once, and a recording with no greeting still replays', async () => {
  const { searchServer } = await services();
  const folder = mcpWorkspace();
  let client;
  const find = async (query) =>
    (await client.callTool({ name: 'search_news', arguments: { query } })).structuredContent.results;
  const search = frozenSearch(find, { name: 'news' });
  const pipeline = async ({ question }) => (await search(question.text)).length / 4;
  const open = async () => {
    client = await connected(overStdio(folder, searchServer.origin));
    onTestFinished(client.close.bind(client));
  };
  await open();
  const trip = study({ pipeline });
  expect((await trip.record()).configs[0].evidence).toMatchObject({ live: 1 });
  await searchServer.stop();
  const report = await trip.replay({ pipeline: (input) => open().then(() => pipeline(input)) }, { offline: true });
  expect([reasons(report), probabilities(report)]).toEqual(['', { base: [0.75] }]);
});

test('a number that a double cannot hold reaches the server and the client whole', async () => {
  const server = await loopback(({ body, json }, response) => {
    const content = `{"id":${String(body).match(/"row":(\d+)/)[1]}}`;
    response.end(`{"jsonrpc":"2.0","id":"${json.id}","result":{"content":[],"structuredContent":${content}}}`);
  });
  const read = async (row) => {
    const body = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"read","arguments":{"row":${row}}}}`;
    const response = await fetch(server.origin, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    return (await response.text()).match(/\d{16}/)[0];
  };
  const rows = ['9007199254740993', '9007199254740992'];
  const { live, replayed } = await roundTrip(server, () => Promise.all(rows.map(read)));
  expect([live, replayed]).toEqual([rows, rows]);
});
