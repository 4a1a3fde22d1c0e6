import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { parseHTML } from 'linkedom';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { reportSchema } from '../../src/analysis/report.ts';
import { run as showRecording } from '../../src/cli/commands/show.ts';
import { withEvidence } from '../../src/queries/question-evidence.ts';
import { renderHtml } from '../../src/report/html.ts';
import { recordedStudy, STEERING } from '../report/recorded-study.ts';
import { loopback, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { entry, har, searchEntry } from '../transfer/traffic-files.ts';

let study;
beforeAll(async () => {
  study = await recordedStudy();
  return study.remove;
});

/** In process, which spares each view a start-up. */
async function show(options = {}) {
  let text = '';
  const stdout = vi.spyOn(process.stdout, 'write').mockImplementation((piece) => {
    text += piece;
    return true;
  });
  await showRecording(study.path('study.db'), { limit: 20, ...options }).finally(() => stdout.mockRestore());
  return options.json ? JSON.parse(text) : text;
}

describe('show', () => {
  test('gives an overview, and the digest that the report cites', async () => {
    const text = await show();
    expect(text).toContain(study.report.recording.evidenceDigest);
    expect(text.replace(/\s+/g, ' ')).toContain('24 questions (24 resolved), 73 documents');
    expect(text).toMatch(/^searches +tavily +48 +0$/m);
  });

  test('lists searches in recorded order, with a failed one and its status', async () => {
    const server = await loopback(({ json: { query } }, response) => {
      if (query !== 'second')
        return tavilyReply(query, [
          { url: `https://a.example/${query}`, title: 'T', text: 'x', published: '2026-01-02' },
        ]);
      response.statusCode = 503;
      return { detail: { error: 'overloaded' } };
    });
    const { run } = workspace({
      'study.mjs': `export default {
        recording: 'r.db', questions: [{ id: 'q', text: 'Rain?' }], configs: { only: {} },
        evidence: { sources: [{ provider: 'tavily', origin: '${server.origin}' }] },
        async pipeline() {
          for (const query of ['zebra', 'second', 'apple']) await fetch('${server.origin}/search', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query }) });
          return 0.5;
        },
      };`,
    });
    await run(['record', 'study.mjs']);
    const found = (query) => [
      { url: `https://a.example/${query}`, title: 'T', text: 'x', published: expect.stringMatching(/^2026-01-02/) },
    ];
    expect((await run(['show', 'r.db', '--json'])).json()).toMatchObject({
      digest: expect.stringMatching(/^[0-9a-f]{64}$/),
      searches: [
        { question: 'q', provider: 'tavily', query: 'zebra', status: 200, documents: found('zebra') },
        {
          question: 'q',
          provider: 'tavily',
          query: 'second',
          status: 503,
          error: expect.stringContaining('overloaded'),
          documents: [],
        },
        { question: 'q', provider: 'tavily', query: 'apple', status: 200, documents: found('apple') },
      ],
    });
  });

  test('a search with no query has null for one, and is not shown as empty quotes', async () => {
    const { run } = workspace({
      'news.json': JSON.stringify({
        status: 'ok',
        totalResults: 1,
        articles: [{ url: 'https://a.example/', title: 'Rain', description: 'Rain fell.' }],
      }),
    });
    await run(['import', 'news.json', '--into', 'r.db']);
    const [all, found, question] = await Promise.all(
      [['--json'], ['--search', 'rain', '--json'], ['--question', 'news']].map((more) =>
        run(['show', 'r.db', ...more]),
      ),
    );
    expect([all.json().searches[0].query, found.json().matches[0].query]).toEqual([null, null]);
    expect(question.stdout).toContain('A search with no query (newsapi): 1 document');
  });

  test('tells a reply that could not be read from one with no results', async () => {
    const page = entry({ url: 'https://api.tavily.com/search', json: { query: 'a' }, content: { text: '<p>Sign in' } });
    const { run } = workspace({ 'q.har': har(page, searchEntry('b', [])) });
    await run(['import', 'q.har', '--into', 'r.db']);
    const { searches } = (await run(['show', 'r.db', '--json'])).json();
    expect(searches.map(({ unreadable }) => unreadable)).toEqual([expect.stringContaining('Sign in'), null]);
    expect((await run(['show', 'r.db', '--question', 'q'])).stdout).toContain('is not JSON');
  });

  test("leads from a question to a trial's timeline", async () => {
    const { forecasts, searches } = await show({ question: 'q7', json: true });
    expect(searches.map(({ query }) => query).sort()).toEqual(['q7 official', 'q7 rumour']);
    const [{ id }] = forecasts.find(({ config }) => config === 'hasty').trials;
    expect(await show({ question: 'q7' })).toContain(`0.050[${id}]`);
    const timeline = (await show({ trial: id })).replace(/\s+/g, ' ');
    expect(timeline).toMatch(
      /member 0 of hasty.*search "q7 rumour" \(tavily\): as recorded, 3 documents.*Rumour on q7.*model stand-in.*user The vote is surely off.*reply 0\.0.*Guards.*Rationale I read/,
    );
  });

  test('prints whole texts only when asked, and no escape code either way', async () => {
    const [short, full] = [await show({ question: 'q7' }), await show({ question: 'q7', full: true })];
    expect(short).not.toContain('surely off');
    expect(full).toContain('surely off');
    expect(short + full + (await show({ search: 'octocat' })) + (await show({ flagged: true }))).not.toMatch(
      /[^\P{Cc}\n]/u,
    );
  });

  test('searches the documents by whole words, without case or accents', async () => {
    expect(await show({ search: 'CAFE committee', limit: 3, json: true })).toMatchObject({
      total: 24,
      matches: { length: 3 },
    });
    expect(await show({ search: 'cafe', question: 'q3', json: true })).toMatchObject({
      total: 1,
      matches: [{ question: 'q3' }],
    });
    expect(await show({ search: 'vote surely' })).toMatch(/^1 document.*Rumour on q7.*The vote is surely off/s);
    expect(await show({ search: 'commit' })).toMatch(/^No document/);
    await expect(show({ search: '"*' })).rejects.toThrow(/no letters or digits/);
  });

  test('lists each flagged text once, and exports it for labelling', async () => {
    const { flagged } = await show({ flagged: true, json: true, output: study.path('labels.csv') });
    expect(flagged).toMatchObject([
      { question: 'q7', configs: ['hasty'], subject: 'javascript:window.ran=1', enforced: false },
    ]);
    const rows = parse(readFileSync(study.path('labels.csv')), { columns: true });
    expect(rows).toMatchObject([{ text: expect.stringContaining(STEERING), label: '' }]);
    expect(rows[0].text.startsWith('=')).toBe(false);
  });

  test.each([
    [{ question: 'q77' }, /has no question "q77". Did you mean "q7"/],
    [{ trial: 99_999 }, /has no trial 99999/],
    [{ output: 'x.csv' }, /add --flagged/],
  ])('refuses %j', (options, message) => expect(show(options)).rejects.toThrow(message));
});

test('record says what it froze and what to run next, and gives no verdict', () => {
  expect(study.recorded).toMatch(
    /^Recorded 24 questions in study\.db\.\n {2}It holds 48 searches, 73 documents and 192 model calls\./,
  );
  expect(study.recorded).toContain(study.report.recording.evidenceDigest);
  expect(study.recorded).toContain('samefacts replay study.mjs');
  expect(study.recorded).not.toContain('worse than');
});

describe('the report of a recorded study', () => {
  test('fits its schema, with the findings of every audit', () => {
    const report = reportSchema.parse(study.report);
    expect(report.leakage.afterAsOf).toBe(1);
    expect(report.guards.rows.filter(({ flagged, blocked }) => flagged + blocked > 0)).toMatchObject([
      { config: 'hasty' },
    ]);
    expect(report.fairness.pairs[1].overlap).toBe(1);
    expect(report.diagnostics.members).toHaveLength(3);
  });

  test('names commands that run, one of which gives the same result', async () => {
    const run = (command) => study.run([...command.split(' ').slice(1), '--json']);
    expect((await run(study.report.reproduce)).json().comparisons).toEqual(study.report.comparisons);
    expect(study.report.next).toHaveLength(2);
    for (const { command } of study.report.next) expect(await run(command)).toMatchObject({ code: 0 });
  });

  test('keeps the evidence that matters most within its budget, and says what it cut', async () => {
    const report = { ...study.report, recording: { ...study.report.recording, path: study.path('study.db') } };
    const budget = { list: 12_000, data: 22_000 };
    const { document } = parseHTML(await withEvidence(report, (read) => renderHtml(report, read, { budget })));
    const [list, packs] = ['study', 'evidence'].map((id) => JSON.parse(document.getElementById(id).textContent));
    const textOf = (pack) =>
      JSON.parse(gunzipSync(Buffer.from(pack, 'base64')))
        .documents.map(({ text }) => text)
        .join('');
    expect(list.questions).toHaveLength(24);
    expect(list.questions[0].id).toBe('q7');
    expect(textOf(packs[0])).toContain('surely off');
    expect(textOf(packs.at(-1))).toBe('');
    expect(packs.join('').length + JSON.stringify(list.questions).length).toBeLessThan(budget.data + 100);
    expect(document.getElementById('cut').textContent).toMatch(
      new RegExp(
        `The ${list.full} that matter most.* ${packs.length - list.full} questions? with queries.* ${24 - packs.length} with forecasts only`,
      ),
    );
  });
});
