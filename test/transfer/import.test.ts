import { readdirSync, readFileSync } from 'node:fs';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { replay } from '../../src/commands/replay.ts';
import { InputError } from '../../src/domain/errors.ts';
import { chatReply, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { contentsOf, DOCUMENT, entry, har, KEY, searchEntry } from './traffic-files.ts';

async function imported(files, options = {}) {
  const { path } = workspace(files);
  const result = await importTraffic(Object.keys(files).map(path), { into: path('r.db'), ...options });
  return { ...result, path, exchanges: await contentsOf(path('r.db')) };
}

const REPLY = JSON.stringify(tavilyReply('rates', [DOCUMENT]));
const vcrPy = (response) => `interactions:
- request:
    body: '{"query": "rates"}'
    headers: {}
    method: POST
    uri: https://api.tavily.com/search
  response:
    headers: {Date: ['Tue, 10 Feb 2026 12:00:00 GMT'], Content-Encoding: [gzip]}
    ${response}
`;
const OK = 'status: {code: 200}\n    ';
const ruby = (body) => ({
  http_interactions: [
    {
      request: { method: 'post', uri: 'https://api.tavily.com/search', body: { string: '{"query":"rates"}' } },
      response: { status: { code: 200 }, body },
      recorded_at: 'Tue, 10 Feb 2026 12:00:00 GMT',
    },
  ],
});
const packed = (content, encoding) => ({
  ...searchEntry('rates'),
  response: entry({ content, headers: { 'Content-Encoding': encoding } }).response,
});
const chunks = (bytes, encoding) =>
  JSON.stringify([bytes.subarray(0, 10), bytes.subarray(10)].map((chunk) => chunk.toString(encoding)));

test.each([
  ['q1.har', har(searchEntry('rates'))],
  ['q1.HAR.gz', gzipSync(har(searchEntry('rates')))],
  ['q1.har', Buffer.from(`\ufeff${har(searchEntry('rates'))}`, 'utf16le')],
  ['q1.har', har(packed({ text: REPLY }, 'br'))],
  ['q1.har', har(packed({ text: brotliCompressSync(REPLY).toString('base64'), encoding: 'base64' }, 'br'))],
  ['q1.har', har(packed({ text: deflateSync(REPLY).toString('base64'), encoding: 'base64' }, 'deflate'))],
  ['q1.har', har(packed({ text: chunks(gzipSync(REPLY), 'base64'), encoding: 'base64' }, 'gzip'))],
  ['q1.har', har(packed({ text: chunks(gzipSync(REPLY), 'hex'), _isBinary: true }, 'gzip'))],
  ['q1.yaml', vcrPy(`${OK}body: {string: !!python/unicode '${REPLY}'}`)],
  ['q1.yaml', vcrPy(`${OK}body: {string: !!binary "${gzipSync(REPLY).toString('base64')}"}`).replaceAll('\n', '\r\n')],
  ['q1.yaml', vcrPy(`${OK}parsed_body: ${REPLY}`)],
  ['q1.yaml', vcrPy(`status_code: 200\n    content: '${REPLY}'`)],
  ['q1.yaml', vcrPy(`${OK}parsed_body: ${REPLY}`).replace(`'{"query": "rates"}'`, '{query: rates}')],
  [
    'q1.yaml',
    vcrPy(`${OK}parsed_body: ${REPLY}`).replace(
      `'{"query": "rates"}'`,
      `!!python/object/new:_io.BytesIO {state: !!python/tuple [!!binary "${btoa('{"query":"rates"}')}", 0]}`,
    ),
  ],
  ['q1.json', JSON.stringify(ruby({ base64_string: Buffer.from(REPLY).toString('base64') }))],
  [
    'q1.yml',
    `---\n${JSON.stringify(ruby({ string: 'X' })).replace('"X"', `!binary ${Buffer.from(REPLY).toString('base64')}`)}`,
  ],
])('%s (%#) gives the search, under its name and dated from its capture', async (name, content) => {
  expect((await imported({ [name]: content })).exchanges).toMatchObject([
    {
      question: 'q1',
      provider: 'tavily',
      query: 'rates',
      capturedAt: '2026-02-10T12:00:00.000Z',
      documents: [{ ...DOCUMENT, published: '2026-02-06T12:00:00.000Z' }],
    },
  ]);
});

test('words that Python leaves unquoted stay words', async () => {
  const { exchanges } = await imported({
    'a.yaml': vcrPy(`${OK}parsed_body: {n: 1, a: 1e3, b: 089, c: 2026-01-01, d: 1.5e-05, e: null}`),
  });
  expect(JSON.parse(exchanges[0].body)).toEqual({ n: 1, a: '1e3', b: '089', c: '2026-01-01', d: 0.000015, e: null });
});

test('a bare reply is recognised by its shape, and --captured-at dates it', async () => {
  const { exchanges, warnings } = await imported({ 'a.json': REPLY }, { question: '42', capturedAt: '2026-02-10' });
  expect(exchanges).toMatchObject([
    { question: '42', query: 'rates', documents: [{ published: '2026-02-06T00:00:00.000Z' }] },
  ]);
  expect(warnings).toEqual([]);
  expect((await imported({ 'a.json': REPLY })).warnings).toEqual([expect.stringContaining('--captured-at')]);
});

test('a self-hosted search is recognised by its shape, or by --provider', async () => {
  const byShape = await imported({ 'a.har': har(searchEntry('rates', [DOCUMENT], 'http://localhost:8080/search')) });
  expect(byShape.exchanges).toMatchObject([{ kind: 'search', provider: 'tavily' }]);
  const url = 'http://localhost:8888/search?q=rates&format=json';
  const file = {
    'a.har': har(entry({ url, content: { text: '{"results":[{"url":"u"}]}' } }), entry({ url: `${url}&x` })),
  };
  expect((await imported(file)).exchanges.map(({ kind }) => kind)).toEqual(['http', 'http']);
  expect((await imported(file, { provider: 'searxng' })).exchanges.map(({ kind }) => kind)).toEqual(['search', 'http']);
});

test('no credential is stored or quoted, also from a reply before the request that shows it', async () => {
  const echo = entry({ content: { text: `Your key is ${KEY}` } });
  echo.request.headers = [];
  const refusal = {
    ...searchEntry('rates'),
    response: entry({ status: 401, content: { text: `{"error":"Bad key ${KEY}"}` } }).response,
  };
  const { exchanges, warnings } = await imported({ 'a.har': har(echo, refusal) });
  expect(
    JSON.stringify([warnings, exchanges.map((each) => ({ ...each, asked: `${each.asked}`, body: `${each.body}` }))]),
  ).not.toContain(KEY);
  expect(warnings).toEqual([expect.stringContaining('tavily failed: "HTTP 401: Bad key REDACTED"')]);
  expect(exchanges[1].failure.cause).toBe('error');
});

test('an unexpected reply is kept as it is, with a warning', async () => {
  const strange = { ...searchEntry('rates'), response: entry({ content: { text: '<h1>Sign in</h1>' } }).response };
  const { exchanges, warnings } = await imported({ 'a.har': har(strange) });
  expect(`${exchanges[0].body}`).toBe('<h1>Sign in</h1>');
  expect(warnings).toEqual([expect.stringContaining('the reply from tavily is not JSON. It begins: <h1>Sign in</h1>')]);
});

test("what a browser logged without an answer is left out and counted, and a page's text is labelled as stored", async () => {
  const latin = entry({ headers: { 'content-type': 'text/html; charset=ISO-8859-1' }, content: { text: 'Zürich' } });
  const unfinished = [
    entry({ status: 0 }),
    entry({ url: 'data:,' }),
    entry({ content: { size: 90 } }),
    entry({ status: 304, content: {} }),
  ];
  const { exchanges, warnings } = await imported({ 'a.har': har(...unfinished, latin) });
  expect(exchanges).toMatchObject([
    { responseHeaders: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from('Zürich') },
  ]);
  expect(warnings.filter((warning) => warning.includes('left out 1 entry'))).toHaveLength(4);
});

test('importing twice is importing once; repeats and other answers come after the first', async () => {
  const { path, digest } = await imported({ 'a.har': har(searchEntry('rates'), searchEntry('rates')) });
  expect(await importTraffic([path('a.har')], { into: path('r.db') })).toMatchObject({
    digest,
    files: [{ alreadyThere: 2 }],
  });
  const other = workspace({ 'a.har': har(searchEntry('rates', [])) });
  const { warnings } = await importTraffic([other.path('a.har')], { into: path('r.db') });
  expect(warnings).toEqual([expect.stringContaining('had another answer already')]);
  expect((await contentsOf(path('r.db'))).map(({ occurrence }) => occurrence)).toEqual([0, 1, 2]);
});

test.each([
  ['', /bad: it is empty/],
  ['name,age\nAda,36\n', /not recorded traffic.*HAR, VCR.py/],
  ['{"error":"No credit"}', /a provider's error/],
  [har(searchEntry('rates')).slice(0, -40), /line 1, column \d+: not valid JSON/],
  [har(), /no finished exchange/],
  [har(entry({ content: { size: 9 } })), /saved without its response body.*Save it with content/],
  [har(entry(), { request: {} }), /log.entries\[1\]: it needs a "request" and a "response"/],
  [har(entry({ url: `/search?key=${KEY}` })), /entries\[0\].request: it has no usable URL. Write/],
  [har(entry({ status: 'OK' })), /entries\[0\].response: it has no status/],
  [har(entry({ content: { text: 'not base64!', encoding: 'base64' } })), /marked as base64 but is not/],
  ['interactions:\n- request: {\n', /line \d+, column \d+: not valid YAML/],
  ['interactions: none', /"interactions" is not a list/],
  [vcrPy(OK), /interactions\[0\].response: it has no body/],
  [vcrPy(`${OK}body: {string: !!binary "%%%"}`), /line \d+.*base64/],
  [
    vcrPy(`${OK}body: {string: !!binary "${gzipSync(REPLY).subarray(0, 60).toString('base64')}"}`),
    /cut short or damaged/,
  ],
  [gzipSync(har(entry())).subarray(0, 60), /gzip file is cut short/],
])('a malformed file (%#) is named, and changes nothing', async (content, message) => {
  const { path, dir, write } = workspace({ 'a.har': har(entry()), 'b.har': har(searchEntry('rates')) });
  await importTraffic([path('a.har')], { into: path('r.db') });
  const before = readFileSync(path('r.db'));
  const files = [path('b.har'), write('bad', content)];
  const listing = readdirSync(dir);
  for (const into of [path('r.db'), path('new/r.db')]) {
    const error = await importTraffic(files, { into }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
    expect(error.message).toContain(path('bad'));
  }
  expect(readFileSync(path('r.db')).equals(before)).toBe(true);
  expect(readdirSync(dir)).toEqual(listing);
});

test('an unchanged pipeline replays a cassette offline, model calls included', async () => {
  const [url, json] = ['https://llm.example/v1/chat/completions', { model: 'm', messages: [] }];
  const call = entry({ url, json, content: { text: JSON.stringify(chatReply(0.25)) } });
  const { path } = await imported({ 'q1.har': har(searchEntry('rates'), call) });
  const ask = async (address, body) => (await fetch(address, { method: 'POST', body: JSON.stringify(body) })).json();
  const pipeline = async () => {
    await ask('https://api.tavily.com/search', { query: 'rates' });
    return Number((await ask(url, json)).choices[0].message.content);
  };
  const questions = [{ id: 'q1', text: 'Will the bank cut?', outcome: 0 }];
  expect(
    await replay({ questions, recording: path('r.db'), pipeline, configs: { same: {} } }, { offline: true }),
  ).toMatchObject({
    trusted: true,
    configs: [{ brier: 0.0625, evidence: { exact: 1 }, modelCalls: { replayed: 1 } }],
  });
});

test('a wrong option is named', async () => {
  const file = { 'a.json': REPLY };
  await expect(imported(file, { provider: 'tavilly' })).rejects.toThrow('Did you mean "tavily"?');
  await expect(imported(file, { provider: 'exa' })).rejects.toThrow('not a reply from exa');
  await expect(imported(file, { capturedAt: 'soon' })).rejects.toThrow('--captured-at');
  await expect(imported(file, { question: ' ' })).rejects.toThrow('--question is empty');
});

test("a scenario's ignored hosts are left out, and counted", async () => {
  const scenario = { recording: 'unused.db', configs: { only: {} }, evidence: { ignoreHosts: ['*.traces.example'] } };
  const tracing = entry({ url: 'https://api.traces.example/runs', json: { span: 1 } });
  const mixed = await imported({ 'q1.har': har(tracing, searchEntry('rates'), tracing) }, { scenario });
  expect(mixed.exchanges.map(({ query }) => query)).toEqual(['rates']);
  expect(mixed.digest).toBe((await imported({ 'q1.har': har(searchEntry('rates')) })).digest);
  expect(mixed.warnings).toEqual([expect.stringMatching(/left out 2 entries: .*evidence\.ignoreHosts/)]);
});
