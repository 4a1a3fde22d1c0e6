import { describe, expect, test } from 'vitest';
import { frozenSearch } from '../../src/index.ts';
import { loopback } from '../support/loopback.ts';
import { trials } from './trials.ts';

const LATE = 'The bank cut';
const questions = [{ id: 'q1', text: 'Will the bank cut?', outcome: 1, asOf: '2026-01-10' }];
const story = (name, fields) => ({
  url: `https://news.example/${name}`,
  title: name,
  description: 'Talks go on',
  ...fields,
});
const lateStory = (name) => story(name, { description: LATE, page_age: '2026-01-20T09:00:00' });
const google = (name, date, snippet = 'Talks go on') => ({
  link: `https://news.example/${name}`,
  title: name,
  snippet,
  date,
});
const entry = (id, updated, summary) =>
  `<entry><id>http://arxiv.org/abs/${id}</id><title>${id}</title><published>2025-05-01T00:00:00Z</published><updated>${updated}T00:00:00Z</updated><summary>${summary}</summary></entry>`;

/** A provider, a path with `q` last, a reply, and how many late pieces that holds. */
const REPLIES = {
  "Brave's news, videos, discussions and questions": [
    'brave',
    '/res/v1/web/search?q=',
    {
      type: 'search',
      web: { results: [story('a')] },
      news: { results: [lateStory('b'), story('timely', { age: 'January 2, 2026' })] },
      videos: { results: [story('c', { description: LATE, age: '2 hours ago' })] },
      discussions: { results: [lateStory('d')] },
      faq: { results: [{ question: 'Did it?', answer: `Jan 21, 2026 — ${LATE}` }] },
      mixed: {
        main: [
          { type: 'web', index: 0 },
          { type: 'news', index: 1 },
          { type: 'videos', all: true },
        ],
      },
    },
    4,
  ],
  'what is nested in a timely result': [
    'brave',
    '/res/v1/web/search?q=',
    {
      type: 'search',
      web: {
        results: [story('a', { cluster: [lateStory('b')], extra_snippets: [`Jan 21, 2026 — ${LATE}`, 'Timely'] })],
      },
    },
    2,
  ],
  "SerpAPI's answer box, top stories and generated overview": [
    'serpapi',
    '/search?q=',
    {
      search_metadata: { status: 'Success', created_at: '2026-02-01 10:00:00 UTC' },
      organic_results: [google('a', 'Jan 2, 2026')],
      answer_box: google('b', 'Jan 20, 2026', LATE),
      top_stories: [google('c', '3 hours ago', LATE)],
      ai_overview: { text_blocks: [{ snippet: LATE }] },
    },
    2,
  ],
  'a result that is dated only in its details': [
    'serper',
    '/search?q=',
    { organic: [google('a'), { ...google('b', undefined, LATE), attributes: { Posted: 'Jan 20, 2026' } }] },
    1,
  ],
  "the news in DuckDuckGo's script": [
    'duckduckgo',
    '/d.js?q=',
    `DDG.pageLayout.load('d',[{"u":"a","t":"a","a":"Talks go on"}]);DDG.duckbar.load('news', {"results":[{"url":"b","excerpt":"${LATE}","date":1769000000}]});DDG.duckbar.load('videos');`,
    1,
  ],
  'an abstract that was revised later': [
    'arxiv',
    '/api/query?search_query=',
    `<feed>${entry('1v1', '2025-05-01', 'Talks go on')}${entry('2v2', '2026-01-20', LATE)}</feed>`,
    1,
  ],
};

async function study([provider, path, reply], leakage) {
  const server = await loopback((_, response) => (typeof reply === 'string' ? response.end(reply) : reply));
  const ask = async ({ query }) => (await fetch(server.origin + path + query)).text();
  const made = trials(ask, { questions, leakage, evidence: { sources: [{ provider, origin: server.origin }] } });
  await made.record({ same: { query: 'rates' } });
  const whileRecording = made.seen.same;
  await server.stop();
  const { leakage: found } = await made.replay({ same: { query: 'rates' }, reworded: { query: 'cut' } });
  return { ...made.seen, whileRecording, found, read: found.configs.map(({ readAfterAsOf }) => readAfterAsOf) };
}

describe.each(Object.entries(REPLIES))('%s', (_, row) => {
  test('is audited, and served under flag', async () => {
    const { same, reworded, found, read } = await study(row, 'flag');
    expect(same).toContain(LATE);
    expect(found.afterAsOf).toBe(row[3]);
    expect(read).toEqual([row[3], reworded.includes(LATE) ? row[3] : 0]);
    expect(found.warnings.join()).toContain("dated after the question's asOf");
  });

  test('is withheld under drop: while recording, on replay, and from the pool', async () => {
    const { same, reworded, whileRecording, found, read } = await study(row, 'drop');
    expect(same).toBe(whileRecording);
    for (const reply of [same, reworded]) {
      expect(reply).not.toContain(LATE);
      expect(reply).toContain('Talks go on');
    }
    expect([found.afterAsOf, ...read]).toEqual([row[3], 0, 0]);
  });
});

test("a block keeps its timely stories, and Brave's layout points at none that is gone", async () => {
  const { news, mixed } = JSON.parse((await study(Object.values(REPLIES)[0], 'drop')).same);
  expect(news.results.map(({ title }) => title)).toEqual(['timely']);
  expect(mixed.main).toEqual([{ type: 'web', index: 0 }]);
});

test('a search that the pool cannot answer, and that must match exactly, is covered too', async () => {
  const reply = { news: { results: [lateStory('a'), story('b')] }, web: { results: [] }, type: 'search' };
  const server = await loopback(() => reply);
  const get = async (more) => (await fetch(`${server.origin}/res/v1/web/search?q=rates${more}`)).text();
  const evidence = { sources: [{ provider: 'brave', origin: server.origin }] };
  const made = trials(async () => (await get('')) && get('&result_filter=news'), {
    questions,
    leakage: 'drop',
    evidence,
  });
  await made.record({ only: {} });
  const { leakage } = await made.replay({ only: {} });
  expect(JSON.parse(made.seen.only).news.results).toEqual([story('b')]);
  expect(leakage.afterAsOf).toBe(1);
});

test('a late result of a search function is counted once', async () => {
  const search = frozenSearch(() => [{ text: LATE, date: '2026-01-20' }], { name: 'notes' });
  const made = trials(() => search('rates'), { questions });
  await made.record({ only: {} });
  expect((await made.replay({ only: {} })).leakage).toMatchObject({ documents: 1, afterAsOf: 1 });
});
