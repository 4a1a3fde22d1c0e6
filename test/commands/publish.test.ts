import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import {
  compare,
  exportMembers,
  exportTraffic,
  exportWithoutText,
  merge,
  openEvidence,
  prune,
  record,
  renderReport,
  replay,
  score,
  show,
  verify,
} from '../../src/index.ts';
import { judgedStudy } from '../support/judged-study.ts';
import { tavilyReply } from '../support/loopback.ts';
import { questions, services, study } from '../support/study.ts';

const ARTICLE =
  'Zanzibar correspondents say the harbour committee will postpone its vote until after the monsoon season has ended';
const CONFIGS = { mean: { members: 3 }, terse: { members: 3, prompt: 'Be terse.' } };

async function recorded({ quotes = false } = {}) {
  const { search, chat, evidence } = await services({
    search: ({ json }) =>
      tavilyReply(json.query, [{ url: 'https://news.example/1', title: 'Vote', text: `${ARTICLE}, on ${json.query}` }]),
  });
  const pipeline = async ({ question, config, member }) => {
    const [{ content }] = await search(question.text);
    const probability = await chat(content, { system: config.prompt });
    if (question.id === 'q2' || (question.id === 'q3' && member === 1)) return { abstain: 'No idea.' };
    const rationale = quotes ? `As the paper has it: "${content.toUpperCase()}"` : 'The vote looks likely to slip.';
    return {
      probability,
      rationale,
      confidence: 0.2 + member / 4,
      details: { read: quotes ? [content] : [], pages: 1 },
    };
  };
  const made = study({ questions: questions(12), pipeline, evidence, configs: CONFIGS, repeats: 2 });
  await made.record();
  await made.replay();
  return { ...made, copy: made.path('public.db') };
}

/** Every byte of the file, and every body unpacked. */
function contents(path) {
  const db = new Database(path, { readonly: true });
  const bodies = db.prepare('SELECT size, data FROM bodies').all();
  db.close();
  return readFileSync(path, 'latin1') + bodies.map(({ size, data }) => (data.length < size ? inflateSync(data) : data));
}

const figures = ({ configs, comparisons }) => [
  configs.map(({ scores, abstained }) => [scores, abstained]),
  comparisons.map(({ difference, interval, verdict }) => [difference, interval, verdict]),
];

test('a copy without text has both digests, and re-scores and re-aggregates as the original does', async () => {
  const { recording, copy, replay } = await recorded();
  const original = await verify(recording);
  expect(await exportWithoutText(recording, { output: copy })).toMatchObject({ leftOut: { quotations: 0 } });
  expect(contents(recording)).toMatch(/zanzibar/i);
  expect(contents(copy)).not.toMatch(/zanzibar|monsoon/i);
  for (const digest of [original.evidenceDigest, original.recordingDigest])
    expect(await verify(copy, { expect: digest })).toMatchObject({
      ok: true,
      notes: [expect.stringMatching(/without text/)],
    });

  const report = await compare(copy, { metric: 'log' });
  expect(figures(report)).toEqual(figures(await compare(recording, { metric: 'log' })));
  expect(await renderReport(report, 'html')).toMatch(/published without its documents/);
  expect(JSON.stringify(await show(copy, { trial: 1 }))).toMatch(/news\.example/);
  const median = { configs: { ...CONFIGS, median: { members: 3, aggregation: 'median' } } };
  const again = await replay(median, { stored: true, recording: copy });
  expect(again.trusted).toBe(true);
  expect(figures(again)).toEqual(figures(await replay(median, { stored: true })));
  await prune(copy, { into: `${copy}.small` });
  expect((await verify(`${copy}.small`, { expect: original.evidenceDigest })).ok).toBe(true);
});

test('quotations in rationales and details go too, unless they are asked for', async () => {
  const { recording, copy, path } = await recorded({ quotes: true });
  const { evidenceDigest, recordingDigest } = await verify(recording);
  const exported = await exportWithoutText(recording, { output: copy });
  expect(exported.leftOut.quotations).toBeGreaterThan(0);
  expect(contents(copy)).not.toMatch(/zanzibar|monsoon/i);
  expect(contents(copy)).toMatch(/"pages":1/);
  expect((await verify(copy, { expect: evidenceDigest })).ok).toBe(true);
  expect(figures(await compare(copy))).toEqual(figures(await compare(recording)));
  expect(await exportWithoutText(recording, { output: path('all.db'), keepQuotations: true })).toMatchObject({
    recordingDigest,
  });
});

test('nothing serves the missing text as if it were evidence, and an edit still shows', async () => {
  const { recording, copy, replay, path } = await recorded();
  await exportWithoutText(recording, { output: copy });
  const attempts = [
    ...['exact', 'ranked', 'fixed'].map((evidence) => () => replay({}, { recording: copy, evidence })),
    async () => openEvidence(copy),
    () => exportTraffic(copy, { output: path('out.jsonl'), format: 'jsonl' }),
    () => merge([copy], { into: recording }),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toThrow(/published without its documents' text/);
  await expect(exportWithoutText(recording, { output: copy })).rejects.toThrow(/exists already/);
  const db = new Database(copy);
  db.exec('UPDATE trials SET probability = 0.123 WHERE id = 1');
  db.close();
  expect((await verify(copy)).ok).toBe(false);
});

test('the members as CSV score as the runs do, under their own rule and under others', async () => {
  const { recording, path, replay, run } = await recorded();
  const table = path('members.csv');
  expect(await exportMembers(recording, { output: table })).toEqual({
    rows: 144,
    configs: ['mean', 'terse'],
    leftOut: [],
  });
  const byDefault = await score(table);
  expect(figures(byDefault)).toEqual(figures(await compare(recording)));
  expect(byDefault.warnings.join()).toContain('Choose a rule with --aggregation');
  for (const aggregation of ['confidence-weighted', { rule: 'weighted', weights: [5, 1, 2] }]) {
    const configs = { mean: { ...CONFIGS.mean, aggregation }, terse: { ...CONFIGS.terse, aggregation } };
    expect(figures(await score(table, { aggregation }))).toEqual(figures(await replay({ configs }, { stored: true })));
  }
  const { json } = await run([
    'score',
    table,
    '--aggregation',
    'mean',
    '--aggregation',
    '{"rule":"neyman","correlation":0.1}',
    '--json',
  ]);
  expect(json().comparisons.map(({ candidate, changed }) => [candidate, changed])).toEqual([
    ['mean+neyman(0.1)', ['aggregation']],
    ['terse+mean', []],
    ['terse+neyman(0.1)', []],
  ]);
});

test('score reads members of any name and kind, and says what is wrong with a table of them', async () => {
  const row = (member, probability, more = {}) => ({
    question_id: 'q',
    config: 'panel',
    member,
    probability,
    outcome: 1,
    ...more,
  });
  const rows = [row('m10', 0.9), row('m2', 0.1), row('m3', '')];
  const first = async (table, options) => (await score(table, options)).rows[0].forecasts[0];
  expect(await first(rows, { aggregation: 'single' })).toMatchObject({ probability: 0.1 });
  expect(await first([...rows, row('m4', '', { status: 'failed' })])).toMatchObject({ status: 'failed' });
  const votes = ['Oslo', 'Bergen', 'oslo.'].map((answer, member) => ({ question_id: 'q', member, answer }));
  const asked = [{ id: 'q', text: 'Capital?', outcome: 'Oslo' }];
  expect(await first(votes, { questions: asked, kind: 'text' })).toMatchObject({ answer: 'Oslo', score: 1 });
  await expect(score([row('a', 0.5), row('a', 0.6)])).rejects.toThrow(/duplicate forecast/);
  await expect(score(rows, { aggregation: 'medain' })).rejects.toThrow(/Did you mean "median"/);
  await expect(score(rows, { aggregation: { rule: 'weighted', weights: [1] } })).rejects.toThrow(/weight/);
  await expect(score([{ question_id: 'q', probability: 0.5, outcome: 1 }], { aggregation: 'mean' })).rejects.toThrow(
    /"member" column/,
  );
});

test("a copy without text keeps a judge's scores, and runs the scorers that need no model", async () => {
  const { scenario, recording, folder } = await judgedStudy({ size: 12 });
  await record(scenario());
  const original = await replay(scenario());
  const copy = folder.path('public.db');
  await exportWithoutText(recording, { output: copy });
  const more = scenario({ scorers: { ...scenario().scorers, two: () => 2 } });
  for (const run of [compare, replay, replay]) {
    const report = await run(more, { stored: true, recording: copy });
    expect(report.configs.map(({ scores }) => scores)).toEqual(
      original.configs.map(({ scores }) => ({ ...scores, two: 2 })),
    );
    expect(report.warnings.join()).toContain('"correct" is not run');
  }
});
