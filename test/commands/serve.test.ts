import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { tavily } from '@tavily/core';
import Exa from 'exa-js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { serve } from '../../src/commands/serve.ts';
import { post, smallRecording } from '../support/small-recording.ts';
import { samefacts, workspace } from '../support/workspace.ts';

let small;
beforeAll(async () => {
  small = await smallRecording();
});
afterAll(() => small.remove());

async function served(options = {}) {
  const misses = [];
  const { index, close } = await serve(small.path, { ...options, onMiss: (message) => misses.push(message) });
  onTestFinished(close);
  return { ...index, misses };
}

const urlsOf = ({ results }) => results.map(({ url }) => url);

test("each base URL gives an SDK its own question's pool, and the index holds no outcome", async () => {
  const { url, questions, misses } = await served();
  const found = [];
  for (const { baseUrls } of questions.slice(0, 2)) {
    found.push(
      urlsOf(await tavily({ apiKey: 'none', apiBaseURL: baseUrls.tavily }).search('rates', { maxResults: 1 })),
    );
  }
  expect(found).toEqual([['https://bank.test/north/rates'], ['https://bank.test/south/rates']]);
  expect(await (await fetch(url)).text()).not.toContain('outcome');
  expect([misses, small.upstream.requests]).toEqual([[], []]);
});

test('a provider that was never recorded gets the pool in its own format', async () => {
  const { url } = await served();
  const reply = await new Exa('none', `${url}/north/exa`).search('polls', { numResults: 1 });
  expect(urlsOf(reply)).toEqual(['https://news.test/north/polls']);
});

test('in exact mode a recorded search is answered every time, and any other is a miss', async () => {
  const { url, misses } = await served({ evidence: 'exact' });
  for (const path of ['search', 'v2/search']) {
    const reply = await post(`${url}/north/tavily/${path}`, { query: 'north news' });
    expect([reply.status, reply.headers.get('x-samefacts-served')]).toEqual([200, 'exact']);
  }
  expect((await post(`${url}/north/tavily/search`, { query: 'north olds' })).status).toBe(424);
  expect(misses).toEqual([expect.stringMatching(/"north".*"north olds".*nearest recorded.*"north news"/)]);
  expect(small.upstream.requests).toEqual([]);
});

test('a recorded redirect leads back to the server, not to the live site', async () => {
  const { url } = await served();
  const hop = await fetch(`${url}/north/pages.invalid/old`, { redirect: 'manual' });
  expect(hop.headers.get('location')).toBe('/north/pages.invalid/new.json');
  expect(await (await fetch(new URL(hop.headers.get('location'), url))).json()).toEqual({ page: 'moved' });
});

test.each([
  ['/nort/tavily/search', 404, /no question "nort"\. Did you mean "north"/],
  ['/north/tavly/search', 404, /Did you mean "tavily"/],
  ['/search', 404, /<question>\/<provider>/],
  ['/%E0/tavily/search', 404, /malformed/],
  ['/void/tavily/search', 424, /no answer to the search "x"/],
])('%s is refused and reported', async (path, status, message) => {
  const { url, misses } = await served();
  const reply = await post(url + path, { query: 'x' });
  expect([reply.status, (await reply.json()).error.message]).toEqual([status, expect.stringMatching(message)]);
  expect(misses).toEqual([expect.stringMatching(message)]);
});

test('a foreign Host or Origin is refused, and so is a large body', async () => {
  const { url } = await served();
  const { port } = new URL(url);
  const statusWith = async (headers) => (await once(get(url, { headers, agent: false }), 'response'))[0].statusCode;
  const foreign = [{ host: `rebound.test:${port}` }, { origin: 'https://page.test' }, { origin: 'null' }];
  for (const headers of [...foreign, { 'sec-fetch-site': 'cross-site' }]) expect(await statusWith(headers)).toBe(403);
  expect(await statusWith({ host: `localhost:${port}`, origin: url })).toBe(200);
  expect((await post(`${url}/north/tavily/search`, { query: 'x'.repeat(2_000_000) })).status).toBe(413);
});

test('a port in use, a mistyped mode and a missing file are each named', async () => {
  const { port } = new URL((await served()).url);
  await expect(served({ port: Number(port) })).rejects.toThrow(/Port \d+ cannot be used.*--port/);
  await expect(served({ evidence: 'exat' })).rejects.toThrow(/Did you mean "exact"/);
  await expect(serve(workspace().path('none.db'), {})).rejects.toThrow(/none\.db/);
});

test.each([
  ['north', 0, /^$/],
  ['void', 3, /^miss: Question "void"/],
])('the command serves %s until it is stopped, exits %i, and leaves the file alone', async (id, code, stderr) => {
  const before = readFileSync(small.path);
  const running = samefacts(['serve', small.path, '--json']);
  onTestFinished(() => void running.child.kill());
  const { url } = JSON.parse((await once(running.child.stdout, 'data'))[0]);
  await post(`${url}/${id}/tavily/search`, { query: 'polls' });
  running.child.kill('SIGINT');
  expect(await running).toMatchObject({ code, stderr: expect.stringMatching(stderr) });
  expect(readFileSync(small.path).equals(before)).toBe(true);
});
