import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import axios from 'axios';
import { HttpResponse, http as mock } from 'msw';
import { setupServer } from 'msw/node';
import * as undici from 'undici';
import { describe, expect, test, vi } from 'vitest';
import { loopback } from '../support/loopback.ts';
import { post, questions, reasons, roundTrip, study, warnings } from '../support/study.ts';
import { workspace } from '../support/workspace.ts';

const earlyFetch = globalThis.fetch;
const keepAlive = new http.Agent({ keepAlive: true });
const viaHttp = (get) => (url) =>
  new Promise((resolve, reject) => get(url, (response) => resolve(text(response))).on('error', reject));

const CLIENTS = {
  fetch: async (url) => (await fetch(url)).text(),
  'fetch with a Request': async (url) =>
    (await fetch(new Request(url, { method: 'POST', body: new Uint8Array([1]) }))).text(),
  'fetch with a form': async (url) => {
    const body = new FormData();
    body.set('name', 'value');
    return (await fetch(url, { method: 'POST', body })).text();
  },
  'a fetch captured early': async (url) => (await earlyFetch(url, { method: 'POST', body: 'early' })).text(),
  'node:http': viaHttp((...args) => http.get(...args)),
  'node:http with keep-alive': viaHttp((url, done) => http.get(url, { agent: keepAlive }, done)),
  axios: async (url) => (await axios.post(url, { a: 1 }, { responseType: 'text' })).data,
  'undici.request': async (url) =>
    (await undici.request(url, { method: 'POST', body: 'x', query: { a: 1 } })).body.text(),
  'undici.fetch': async (url) => (await undici.fetch(url)).text(),
};

describe.each(Object.entries(CLIENTS))('%s', (_, ask) => {
  test('is recorded under its own question, and replayed with the server gone', async () => {
    const server = await loopback(({ url }, response) => response.end(`answer for ${url.pathname}`));
    const seen = {};
    const pipeline = async ({ question }) => {
      seen[question.id] = await ask(`${server.origin}/${question.id}`);
      return 0.5;
    };
    const { record, replay, sql } = study({ pipeline, questions: questions(12) });
    await record();
    await server.stop();
    for (const id of Object.keys(seen)) delete seen[id];

    expect((await replay()).configs[0].evidence).toMatchObject({ exact: 12, missed: 0 });
    expect(seen).toEqual(Object.fromEntries(questions(12).map(({ id }) => [id, `answer for /${id}`])));
    expect(sql("SELECT count(*) AS n FROM exchanges WHERE instr(url || '?', '/' || question || '?')")).toEqual([
      { n: 12 },
    ]);
  });

  test.each(['page', 'page.html', 'paper.pdf', 'data.json'])('never goes live for an unrecorded /%s', async (path) => {
    const server = await loopback(() => ({}));
    const pipeline = ({ config }) =>
      ask(`${server.origin}/${config.prompt}`).then(
        () => 0.5,
        () => 0.5,
      );
    const { record, replay } = study({ pipeline, configs: { base: { prompt: 'known' }, other: { prompt: path } } });
    await record();
    const report = await replay();

    expect(server.requests).toHaveLength(1);
    expect(report).toMatchObject({ trusted: false, comparisons: [{ verdict: 'invalid' }] });
  });
});

test("MSW's passthrough header lets nothing out", async () => {
  const server = await loopback(() => ({}));
  const headers = { accept: 'msw/passthrough' };
  const { record, replay } = study({ pipeline: () => fetch(server.origin).then(() => 0.5) });
  await record();
  const pipeline = async () => {
    await Promise.allSettled([fetch(`${server.origin}/a`, { headers }), axios.get(`${server.origin}/b`, { headers })]);
    return 0.5;
  };

  expect((await replay({ pipeline })).configs[0].evidence.missed).toBe(2);
  expect(server.requests).toHaveLength(1);
});

test('a named import of node:http, and a fetch kept at load, are intercepted in a scenario file', async () => {
  const server = await loopback(() => ({}));
  const { run } = workspace({
    'scenario.mjs': `import { get } from 'node:http';
      const kept = fetch;
      const pipeline = async () => {
        await kept('${server.origin}/kept');
        return new Promise((resolve) => get('${server.origin}/named', (response) => response.resume().on('end', () => resolve(0.5))));
      };
      export default { questions: [{ id: 'a', text: 'A?' }], recording: 'r.db', pipeline, configs: { base: {} } };`,
  });
  await run(['record', 'scenario.mjs']);
  const result = await run(['replay', 'scenario.mjs', '--json']);

  expect(result.json().configs[0].evidence).toMatchObject({ exact: 2, missed: 0 });
  expect(server.requests).toHaveLength(2);
});

test.each(
  Object.entries({
    'a private undici Agent': (origin) => undici.request(origin, { dispatcher: new undici.Agent() }),
    'node:http2': (origin) => once(http2.connect(origin), 'remoteSettings'),
    'a raw socket': (origin) => once(connect(Number(new URL(origin).port), '127.0.0.1'), 'connect'),
  }),
)('%s is refused, and spoils the run even when the error is caught', async (_, escapeTo) => {
  const server = await loopback(() => ({}));
  let error;
  const pipeline = async () => {
    await fetch(server.origin);
    error = await escapeTo(server.origin).catch((thrown) => thrown);
    return 0.5;
  };
  const { record, replay } = study({ pipeline });

  for (const report of [await record(), await replay()]) expect(reasons(report)).toContain('bypassed the recorder');
  expect(error.message).toContain('cannot be recorded');
  expect(server.requests).toHaveLength(1);
});

test('child processes and workers are reported', async () => {
  const server = await loopback(() => ({}));
  const { run } = workspace({
    'scenario.mjs': `import { execSync, spawn } from 'node:child_process';
      import { Worker } from 'node:worker_threads';
      const pipeline = async () => {
        await fetch('${server.origin}');
        execSync('KEY=hidden echo a');
        spawn('true');
        new Worker('', { eval: true });
        return 0.5;
      };
      export default { questions: [{ id: 'a', text: 'A?' }], recording: 'r.db', pipeline, configs: { base: {} } };`,
  });
  const said = warnings((await run(['record', 'scenario.mjs', '--json'])).json());

  for (const what of ['a child process (echo)', 'a child process (true)', 'a worker thread'])
    expect(said).toContain(what);
  expect(said).not.toContain('hidden');
});

test('a recording that captured nothing fails, unless the scenario expects that', async () => {
  const { record } = study({ pipeline: () => 0.5 });
  expect(reasons(await record())).toContain('captured nothing');
  expect((await record({ allowSilentTrials: true })).trusted).toBe(true);
});

test('ignored hosts are not recorded; they are reached live, and dropped offline', async () => {
  const [server, tracing] = [await loopback(() => ({})), await loopback(() => ({}))];
  const pipeline = () =>
    Promise.all([fetch(server.origin), post(tracing.origin, { at: Math.random() })]).then(() => 0.5);
  const { record, replay, sql } = study({ pipeline, evidence: { ignoreHosts: [new URL(tracing.origin).host] } });
  await record();
  const traced = tracing.requests.length;

  expect(traced).toBe(1);
  expect((await replay({}, { offline: true })).trusted).toBe(true);
  expect(tracing.requests).toHaveLength(traced);
  expect(sql('SELECT url FROM exchanges')).toEqual([{ url: `${server.origin}/` }]);
});

test('a cookie set in one trial is sent by no other', async () => {
  const server = await loopback((_, response) => response.setHeader('set-cookie', 'visitor=first').end());
  await study({ questions: questions(3), pipeline: () => fetch(server.origin).then(() => 0.5) }).record(
    {},
    { concurrency: 1 },
  );
  expect(server.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, undefined, undefined]);
});

test("cookies in MSW's process-wide jar are sent by no trial", async () => {
  const server = await loopback(() => ({}));
  const login = () => new HttpResponse(null, { headers: { 'set-cookie': 'visitor=mock' } });
  const mocks = setupServer(
    mock.get(`${server.origin}/login`, login),
    mock.get(`${server.origin}/cookies`, ({ cookies }) => Response.json(cookies)),
  );
  mocks.listen({ onUnhandledRequest: 'error' });
  await fetch(`${server.origin}/login`);
  const jar = await (await fetch(`${server.origin}/cookies`)).json();
  mocks.close();
  expect(jar.visitor).toBe('mock');

  await study({ pipeline: () => fetch(`${server.origin}/page`).then(() => 0.5), questions: questions(1) }).record();
  expect(server.requests.map(({ headers }) => headers.cookie)).toEqual([undefined]);
});

test('a path with a stray percent sign is recorded and replayed', async () => {
  const server = await loopback((_, response) => response.end('sale'));
  const seen = [];
  const pipeline = async () => {
    seen.push(await (await fetch(`${server.origin}/50%-off`)).text());
    return 0.5;
  };
  const { record, replay } = study({ pipeline, questions: questions(1) });
  await record();
  await server.stop();
  seen.length = 0;
  await replay();
  expect(seen).toEqual(['sale']);
});

test('everything is put back afterwards', async () => {
  const server = await loopback(() => ({}));
  const before = [globalThis.fetch, http.request, globalThis.Response, undici.getGlobalDispatcher()];
  await study({ pipeline: () => fetch(server.origin).then(() => 0.5) }).record();

  expect([globalThis.fetch, http.request, globalThis.Response, undici.getGlobalDispatcher()]).toEqual(before);
  expect((await fetch(server.origin)).status).toBe(200);
});

test('a request that is not awaited still belongs to its trial', async () => {
  const server = await loopback(() => new Promise((resolve) => setTimeout(resolve, 30, {})));
  const { report, sql } = await roundTrip(server, () => {
    void fetch(`${server.origin}/first`)
      .then((response) => response.json())
      .then(() => axios.get(`${server.origin}/second`));
  });
  expect(sql('SELECT count(*) AS n FROM exchanges WHERE trial = 1')).toEqual([{ n: 2 }]);
  expect(report).toMatchObject({ trusted: true, configs: [{ evidence: { exact: 2 } }] });
});

test("a route to loopback goes direct, whatever the user's proxy", async () => {
  const [server, proxy] = [await loopback(() => ({})), await loopback(() => ({}))];
  vi.stubEnv('HTTP_PROXY', proxy.origin);
  const scenario = {
    live: { routes: { 'http://search.invalid': server.origin } },
    pipeline: () => axios.get('http://search.invalid').then(() => 0.5),
  };
  const { record, sql } = study(scenario);
  await record().finally(() => vi.unstubAllEnvs());
  expect([server.requests.length, proxy.requests.length]).toEqual([1, 0]);
  expect(sql('SELECT url FROM exchanges')).toEqual([{ url: 'http://search.invalid/' }]);
});

test('a recording in which every request failed is not trusted, although the pipeline carried on', async () => {
  const server = await loopback((_, response) => response.writeHead(503).end());
  const report = await study({ pipeline: () => fetch(server.origin).then(() => 0.5) }).record();
  expect(reasons(report)).toContain('every request failed');
});
