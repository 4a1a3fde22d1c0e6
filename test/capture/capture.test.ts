// From dist/, as the thread that writes the recording loads its own file.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { tavily } from '@tavily/core';
import OpenAI from 'openai';
import { request } from 'undici';
import { expect, onTestFinished, test } from 'vitest';
import { openCapture } from '../../dist/capture/index.js';
import { compare, frozenSearch, listRuns, replay, resolve, verify } from '../../dist/index.js';
import { Recording } from '../../src/store/recording.ts';
import { loopback } from '../support/loopback.ts';
import { services, study } from '../support/study.ts';
import { ROOT } from '../support/workspace.ts';

async function service(settings, options = {}) {
  const { recording, sql, ...folder } = study({});
  const scenario = {
    recording,
    cumulative: true,
    configs: { live: { model: 'small', prompt: 'Be brief.' } },
    ...settings,
  };
  const errors = [];
  const capture = await openCapture(scenario, { onError: ({ message }) => errors.push(message), ...options });
  onTestFinished(() => capture.close());
  const ask = (id, more = {}) => capture.trial({ id, text: `Will ${id} happen?`, ...more }, scenario.pipeline);
  return { ...folder, recording, sql, scenario, capture, errors, ask };
}

test('calls through SDKs made beforehand become trials that replay with the servers gone', async () => {
  const { searchServer, modelServer, evidence } = await services();
  const search = tavily({ apiKey: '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', apiBaseURL: searchServer.origin });
  const openai = new OpenAI({ apiKey: 'sk-0a1b2c3d4e5f60718293a4b5c6d7e8f9', baseURL: `${modelServer.origin}/v1` });
  const pipeline = async ({ question, config }) => {
    const { results } = await search.search(question.text);
    const content = `${config.prompt} ${question.asOf} ${results.map((result) => result.content)}`;
    const reply = await openai.chat.completions.create({ model: config.model, messages: [{ role: 'user', content }] });
    return { probability: Number(reply.choices[0].message.content), rationale: 'Because.' };
  };
  const { ask, capture, scenario, recording, errors, sql } = await service({ pipeline, evidence });
  const answers = await Promise.all(['a', 'b', 'c'].map((id) => ask(id)));
  await capture.flush();
  answers.push(await ask('d'));
  expect(await capture.close()).toEqual({ stored: 4, waiting: 0, repeated: 0, dropped: 0 });
  await Promise.all([searchServer.stop(), modelServer.stop()]);

  expect(errors).toEqual([]);
  expect((await verify(recording)).damage).toEqual([]);
  expect(readFileSync(recording, 'latin1')).not.toMatch(/9f8e7d6c5b4a|0a1b2c3d4e5f/);
  expect(sql("SELECT question, query FROM exchanges WHERE kind = 'search' ORDER BY 1")).toEqual(
    ['a', 'b', 'c', 'd'].map((question) => ({ question, query: `Will ${question} happen?` })),
  );
  expect((await listRuns(recording)).runs).toMatchObject([{ command: 'record', captured: true, questions: 4 }]);
  await resolve(recording, [{ id: 'a', outcome: 1 }]);
  for (const report of [await compare(recording), await replay(scenario, { offline: true })]) {
    const given = Object.fromEntries(report.rows.map((row) => [row.question, row.forecasts[0].probability]));
    expect(['a', 'b', 'c', 'd'].map((id) => given[id])).toEqual(answers.map(({ probability }) => probability));
    expect(report).toMatchObject({ trusted: true, configs: [{ brier: (1 - answers[0].probability) ** 2 }] });
  }
});

test('compression, redirects, streams, retries, undici, node:http and search functions all replay', async () => {
  let tries = 0;
  const server = await loopback(({ url }, response) => {
    if (url.pathname === '/zip') return response.setHeader('content-encoding', 'gzip').end(gzipSync('zipped'));
    if (url.pathname === '/old') return response.writeHead(302, { location: '/zip' }).end('moved');
    if (url.pathname === '/flaky' && tries++ === 0) return response.writeHead(503).end('busy');
    if (url.pathname !== '/events') return { path: url.pathname };
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: 1\n\n');
    setTimeout(() => response.end('data: 2\n\n'), 20);
  });
  const shelf = [{ url: 'doc:1', text: 'A filing.' }];
  const filings = frozenSearch(() => shelf, { name: 'filings' });
  const seen = [];
  const read = async (path) => (await fetch(server.origin + path)).text();
  const pipeline = async () => {
    seen.push([
      ...[await read('/old'), await read('/events'), await read('/flaky'), await read('/flaky')],
      await (await request(`${server.origin}/undici`, { method: 'POST', body: 'x=1' })).body.text(),
      await text(await new Promise((done) => get(`${server.origin}/http`, done))),
      await filings('rates', 3),
    ]);
    return 0.4;
  };
  const { ask, capture, scenario } = await service({ pipeline });
  await ask('a');
  expect(seen[0][6]).toBe(shelf);
  await capture.close();
  await server.stop();
  expect(await replay(scenario, { offline: true })).toMatchObject({ trusted: true });
  expect(seen[1]).toEqual(seen[0]);
});

test("the service's other traffic, its ignored hosts and its own connections are left alone", async () => {
  const ports = new Set();
  const server = await loopback((_, response) => ports.add(response.socket.remotePort) && {});
  const tracing = await loopback(() => ({}));
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  const call = async (path) => text(await new Promise((done) => get(server.origin + path, { agent }, done)));
  let late;
  const pipeline = async () => {
    await Promise.all([call('/inside'), fetch(tracing.origin)]);
    late = new Promise((done) => setTimeout(() => done(call('/late')), 30));
    return 0.5;
  };
  const { ask, capture, sql } = await service({ pipeline, evidence: { ignoreHosts: [new URL(tracing.origin).host] } });
  await Promise.all([call('/before'), ask('a'), call('/beside')]);
  await late;
  await capture.close();
  expect(sql('SELECT url FROM exchanges')).toEqual([{ url: `${server.origin}/inside` }]);
  expect([server.requests.length, tracing.requests.length, ports.size]).toEqual([4, 1, 1]);
});

test('what a call returns or throws reaches the caller as it is, whatever capture makes of it', async () => {
  const { capture, errors, sql } = await service({});
  const [thrown, odd] = [new Error('no answer'), { html: '<p>' }];
  await expect(capture.trial({ id: 'a', text: 'A?' }, () => Promise.reject(thrown))).rejects.toBe(thrown);
  expect(await capture.trial({ id: 'b', text: 'B?' }, () => odd)).toBe(odd);
  expect(await capture.trial({ id: 'c' }, () => 0.1)).toBe(0.1);
  expect(await capture.trial({ id: 'd', text: 'D?', size: 1n }, () => 0.2)).toBe(0.2);
  expect(await capture.close()).toMatchObject({ stored: 2, dropped: 2 });
  expect(await capture.trial({ text: 'After?' }, () => 0.3)).toBe(0.3);
  expect(sql('SELECT status FROM trials')).toEqual([{ status: 'failed' }, { status: 'failed' }]);
  expect(errors.join()).toMatch(/not captured: its question.*text/);
});

test('sampling goes by id, a repeat on one day is not kept, and a later day is a new occasion', async () => {
  const sampled = await service({ pipeline: () => 0.5 }, { sample: 0.25 });
  for (let at = 0; at < 400; at++) await sampled.ask(`q${at % 200}`);
  const { stored, repeated } = await sampled.capture.close();
  expect([stored > 30 && stored < 70, repeated]).toEqual([true, stored]);

  const { ask, capture, sql } = await service({ pipeline: () => 0.5 });
  for (const asOf of ['2026-03-01T09:00:00Z', '2026-03-02T09:00:00Z']) await ask('q', { asOf });
  await capture.close();
  expect(sql("SELECT id, fields ->> 'cluster' AS cluster FROM questions")).toEqual([
    { id: 'q', cluster: 'q' },
    { id: 'q@2026-03-02', cluster: 'q' },
  ]);
});

test('while another writer has the recording, calls go on and wait in memory', async () => {
  const { ask, capture, recording, errors } = await service({ pipeline: () => 0.5 });
  const other = new Recording(recording, 'create');
  expect(await ask('a')).toBe(0.5);
  expect(await capture.flush()).toMatchObject({ stored: 0, waiting: 1 });
  expect(errors).toEqual([expect.stringMatching(/waiting in memory.*being written by another/)]);
  other.close();
  expect(await capture.flush()).toMatchObject({ stored: 1, waiting: 0, dropped: 0 });
});

test.skipIf(process.platform === 'win32')('a full disk costs no request, and leaves the recording whole', async () => {
  const { path } = study({});
  const command = [process.execPath, `${ROOT}/bench/capture/service.mjs`, path('full.db'), '60', '5'];
  const { stdout } = await promisify(execFile)('bash', ['-c', 'ulimit -f 700; exec "$@"', 'bash', ...command]);
  const { answered, counts, errors } = JSON.parse(stdout);
  expect([answered, counts.stored > 0, counts.dropped > 0, counts.stored + counts.dropped]).toEqual([
    60,
    true,
    true,
    60,
  ]);
  expect(errors.join()).toMatch(/disk may be full/);
  expect(await verify(path('full.db'))).toMatchObject({ ok: true, counts: { trials: counts.stored } });
});

test('a set-up that cannot work is refused as the service starts', async () => {
  const scenario = { recording: 'unused.db', cumulative: true, configs: { panel: { members: 3 }, one: {} } };
  await expect(openCapture(scenario)).rejects.toThrow(/configs.panel: a captured call is one trial/);
  await expect(openCapture(scenario, { config: 'onr' })).rejects.toThrow(/Did you mean "one"/);
  await expect(openCapture(scenario, { sample: 10 })).rejects.toThrow(/sample: give a share from 0 to 1/);
  await expect(openCapture({ ...scenario, cumulative: false })).rejects.toThrow(/cumulative: true/);
});

test('a captured question keeps its kind', async () => {
  const { ask, capture, recording } = await service({ kind: 'text', pipeline: () => 'Oslo' });
  await ask('a');
  await capture.close();
  await resolve(recording, [{ id: 'a', outcome: 'oslo' }]);
  expect((await compare(recording)).configs[0]).toMatchObject({ valid: true, scores: { exact: 1 } });
});

test('captured text has no references, so it goes by the first scorer', async () => {
  const scorers = { length: ({ output }) => output.length };
  const { ask, capture, scenario } = await service({ kind: 'text', pipeline: () => 'Oslo', scorers });
  await ask('a');
  await capture.close();
  expect(await compare(scenario)).toMatchObject({ metric: 'length', configs: [{ scores: { length: 4 } }] });
});
