import { tavily } from '@tavily/core';
import { HttpResponse, http } from 'msw';
import { setupServer } from 'msw/node';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openEvidence } from '../../src/commands/open-evidence.ts';
import { CHAT, chat, post, SEARCH, smallRecording } from '../support/small-recording.ts';

let small;
beforeAll(async () => {
  small = await smallRecording();
});
afterAll(() => small.remove());

async function opened(options, source = small.path) {
  const evidence = await openEvidence(source, options);
  onTestFinished(() => evidence.close());
  return evidence;
}

const titles = (documents) => documents.map(({ title }) => title);

describe('the plain search client', () => {
  test('gives a recorded query its documents, and a new one the pool of its own question', async () => {
    const evidence = await opened();
    expect(evidence.questions[0]).toEqual({ id: 'north', text: 'north', asOf: expect.stringMatching(/^2024-02-01/) });
    expect(titles(evidence.search('north', 'north news'))).toEqual(['Polls', 'Rates']);
    expect(evidence.search('south/é?', 'north rates', { count: 1 })).toEqual([
      {
        url: 'https://bank.test/south/rates',
        title: 'Rates',
        text: 'south rates fall',
        published: '2024-03-04T00:00:00.000Z',
      },
    ]);
  });

  test.each([
    ['pool', 'north news', { before: '2024-01-02' }, ['Polls']],
    ['pool', 'north news', { excludeDomains: ['news.test'] }, ['Rates']],
    ['ranked', 'rates', {}, ['Rates', 'Polls']],
    ['fixed', 'rates', {}, ['Polls', 'Rates']],
    ['exact', 'north news', { count: 1 }, ['Polls']],
    ['none', 'north news', {}, []],
  ])('in %s mode, %j with %j', async (mode, query, options, expected) => {
    expect(titles((await opened({ mode })).search('north', query, options))).toEqual(expected);
  });

  test('throws on a miss, and again on closing in case that was caught', async () => {
    const evidence = await openEvidence(small.path, { mode: 'exact' });
    expect(() => evidence.search('north', 'north olds')).toThrow('The nearest recorded query is "north news"');
    expect(() => evidence.close()).toThrow(/north olds/);
    expect(() => evidence.search('north', 'north news')).toThrow(/was closed/);
  });

  test('takes an empty pool for a miss, and names bad input', async () => {
    const evidence = await opened();
    expect(() => evidence.search('void', 'anything')).toThrow(/found any document/);
    expect(() => evidence.assertNoMisses()).toThrow(/"anything"/);
    expect(() => evidence.search('nort', 'x')).toThrow(/Did you mean "north"/);
    expect(() => evidence.search('north', 'x', { cont: 1 })).toThrow(/Did you mean "count"/);
    expect(() => evidence.search('north', 'x', { before: 'May' })).toThrow(/ISO date/);
    await expect(openEvidence(small.path, { mode: 'live' })).rejects.toThrow(/unknown evidence mode/);
  });

  test("follows a scenario's mode and its rule on late documents", async () => {
    const evidence = await opened({}, { ...small.scenario, leakage: 'drop', evidence: { mode: 'exact' } });
    expect(titles(evidence.search('north', 'north news'))).toEqual(['Polls']);
    expect(() => evidence.search('north', 'rates')).toThrow(/nearest/);
    expect(() => evidence.assertNoMisses()).toThrow();
  });
});

describe("in a user's own setupServer", () => {
  function listening(...handlers) {
    const server = setupServer(...handlers);
    server.listen({ onUnhandledRequest: 'error' });
    onTestFinished(() => server.close());
    return server;
  }

  test('the handlers answer evidence, and leave model calls and other hosts to theirs', async () => {
    const evidence = await opened();
    const server = listening(
      http.post(CHAT, async ({ request }) => HttpResponse.json({ mine: (await request.json()).model })),
      http.get('http://other.invalid/', () => HttpResponse.text('mine')),
    );
    server.use(...evidence.handlers('north'));
    const client = tavily({ apiKey: 'none', apiBaseURL: 'http://search.invalid/v2' });
    expect(titles((await client.search('rates', { maxResults: 1 })).results)).toEqual(['Rates']);
    expect(await (await fetch('http://pages.invalid/old')).json()).toEqual({ page: 'moved' });
    expect(await (await chat('hello')).json()).toEqual({ mine: 'small' });
    expect(await (await fetch('http://other.invalid/')).text()).toBe('mine');
  });

  test('a model call that no handler takes is still unhandled to MSW', async () => {
    const server = listening(...(await opened()).handlers('north'));
    const unhandled = [];
    server.events.on('request:unhandled', ({ request }) => unhandled.push(request.url));
    await chat('hello').catch(() => {});
    expect(unhandled).toEqual([CHAT]);
  });

  test('a miss is a 424 that is remembered each time, also for a URL that MSW would let through', async () => {
    const evidence = await opened({ mode: 'exact' });
    listening(...evidence.handlers('north'));
    for (const round of [1, 2]) {
      expect((await fetch('http://pages.invalid/other.json')).status, `round ${round}`).toBe(424);
      expect(() => evidence.assertNoMisses()).toThrow(/other\.json/);
    }
    expect((await post(SEARCH, { query: 'north news' })).status).toBe(200);
  });
});
