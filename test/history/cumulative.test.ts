import { copyFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tournament } from '../../bench/tournament/tournament.mjs';
import {
  accept,
  check,
  compare,
  exportTraffic,
  importTraffic,
  merge,
  prune,
  record,
  renderPlots,
  renderReport,
  replay,
  resolve,
  show,
  verify,
} from '../../src/index.ts';
import { services, study, warnings } from '../support/study.ts';
import { workspace } from '../support/workspace.ts';

const figures = ({ configs, comparisons }) => [
  configs.map(({ scores, questions, unresolved }) => [scores, questions, unresolved]),
  comparisons.map(({ difference, interval, clusters, verdict }) => [difference, interval, clusters, verdict]),
];

// A short run of bench/tournament.mjs.
test('days with an interruption and a corrected outcome end with the scores of one run over the same evidence', async () => {
  const folder = workspace();
  const { state, scenario, recording, begin, outcomes, write, stop } = await tournament(folder.dir, {
    perDay: 6,
    daysOpen: 2,
  });
  onTestFinished(stop);
  for (const day of [1, 2, 3, 4]) {
    const listed = begin(day);
    if (day === 3) {
      const [stopping, last] = [new AbortController(), state.calls + 9];
      state.onCall = () => void (state.calls === last && stopping.abort());
      await expect(record(scenario, { signal: stopping.signal })).rejects.toThrow(/Interrupted/);
    }
    const { today, totals, trusted } = await record(scenario);
    expect([trusted, today.forecasts.map(({ question }) => question).sort()]).toEqual([
      true,
      listed.map(({ id }) => id).sort(),
    ]);
    if (day === 4) {
      expect(today).toMatchObject({ questions: 12, again: 6, evidenceRequests: 12, modelCalls: 24 });
      expect(totals).toEqual({ questions: 24, occasions: 42, days: 4, searches: 42, modelCalls: 84 });
    }
    if (day === 2) await resolve(recording, [{ id: 'q0', outcome: 1 - outcomes(2)[0].outcome }]);
  }
  const { changes, unresolved } = await resolve(recording, outcomes(4));
  expect([changes.length, unresolved]).toEqual([18, 6]);
  stop();

  const grown = await compare(scenario, { reference: 'market' });
  expect(grown.comparisons[0]).toMatchObject({
    questions: 36,
    clusters: 18,
    sequential: true,
    decision: 'continue',
    scope: 'as-live',
  });
  expect(grown.comparisons[0].sequence.map(({ day, questions }) => [day, questions])).toEqual([
    ['2026-01-03', 12],
    ['2026-01-04', 24],
    ['2026-01-05', 36],
  ]);
  expect(grown.reproduce).toMatch(/--reference market/);
  expect(await renderReport(grown, 'md')).toMatch(/Go on.*Before outcomes: 6 open questions/s);
  expect((await renderPlots(grown)).map(({ name }) => name)).toContain('sequence-shadow.svg');
  expect((await show(recording, { question: 'q1' })).forecasts).toHaveLength(2);

  await exportTraffic(recording, { output: folder.path('all.jsonl'), format: 'jsonl', modelCalls: true });
  await importTraffic([folder.path('all.jsonl')], { into: folder.path('once.db') });
  await prune(recording, { into: folder.path('pruned.db') });
  await merge([recording], { into: folder.path('merged.db') });
  const others = [
    await replay(write('once.mjs', { recording: 'once.db' }), { offline: true, sequential: true }),
    await compare(recording),
    await compare(folder.path('pruned.db')),
    await compare(folder.path('merged.db')),
    await check(scenario),
    await replay(scenario, { stored: true }),
    await replay(scenario, { offline: true }),
  ];
  for (const other of others) expect([other.trusted, figures(other)]).toEqual([true, figures(grown)]);
  expect((await accept(scenario)).trusted).toBe(true);
  expect((await verify(recording)).damage).toEqual([]);
});

async function daily(settings = {}, hooks = {}) {
  const { search, chat, evidence, searchServer } = await services(hooks);
  const seen = [];
  const pipeline = async ({ question, config }) => {
    seen.push(question);
    if (config.params.breaks) throw new Error('broken');
    await search(question.text).catch(() => []);
    return chat(question.text, { system: config.prompt });
  };
  const made = study({ cumulative: true, pipeline, evidence, ...settings });
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const day = (date, questions, overrides = {}) => {
    vi.setSystemTime(`2026-03-0${date}T09:00:00Z`);
    return made.record({ questions, ...overrides });
  };
  return { ...made, day, seen, searches: searchServer.requests };
}
const [A, B] = ['a', 'b'].map((id) => ({ id, text: `Will ${id} happen?` }));
const idsIn = ({ rows }) => rows.map(({ question }) => question);

test('with no asOf the calendar makes the occasions, and the pipeline sees the id that it was given', async () => {
  const { day, seen, searches, compare, recording } = await daily();
  const first = await day(1, [{ ...A, price: 0.3 }]);
  const again = await day(1, [{ ...A, price: 0.4 }]);
  expect(again.today).toMatchObject({ forecasts: first.today.forecasts, evidenceRequests: 0, modelCalls: 0 });
  await day(2, [{ ...A, price: 0.5 }, B]);
  expect(searches).toHaveLength(3);
  expect(seen.find(({ price }) => price === 0.5)).toEqual({
    ...A,
    price: 0.5,
    cluster: 'a',
    asOf: expect.stringMatching(/^2026-03-02/),
  });
  expect(seen.some(({ price }) => price === 0.4)).toBe(false);

  expect(
    (
      await day(3, [
        { ...A, outcome: 1, cluster: 'both' },
        { ...B, cluster: 'both' },
      ])
    ).today.forecasts,
  ).toMatchObject([{ question: 'b' }]);
  await resolve(recording, [{ id: 'b@2026-03-03', outcome: 0 }]);
  expect((await day(4, [B])).today.questions).toBe(0);
  expect(await day(5, [])).toMatchObject({ trusted: true, today: { forecasts: [] }, totals: { occasions: 4 } });
  expect((await compare()).rows.map(({ question, outcome, cluster }) => [question, outcome, cluster])).toEqual([
    ['a', 1, 'both'],
    ['a@2026-03-02', 1, 'both'],
    ['b', 0, 'both'],
    ['b@2026-03-03', 0, 'both'],
  ]);
  await expect(
    resolve(recording, [
      { id: 'a', outcome: 1 },
      { id: 'a@2026-03-02', outcome: 0 },
    ]),
  ).rejects.toThrow(/one question/);
});

test("a shadow's failure does not cost the day's forecasts, and is not forgotten", async () => {
  const { day, compare } = await daily({ configs: { bot: {}, shadow: { params: { breaks: true } } } });
  const report = await day(1, [A]);
  expect(report).toMatchObject({ trusted: true, today: { forecasts: [{ config: 'bot', status: 'ok' }] } });
  expect(warnings(report)).toMatch(/shadow, in shadow: .*broken/s);
  expect((await compare()).trusted).toBe(false);
});

test('a day on which search was down is left out of every configuration, and spoils no other', async () => {
  let isDown = false;
  const { day, compare, replay } = await daily(
    {},
    { search: (_, response) => (isDown ? response.writeHead(503).end() : undefined) },
  );
  await day(1, [A]);
  isDown = true;
  expect(await day(2, [A])).toMatchObject({
    trusted: false,
    today: { forecasts: [{ status: 'failed', probability: null }] },
  });
  isDown = false;
  await day(3, [A]);
  for (const report of [await compare(), await replay({ questions: [A] }, { offline: true })]) {
    expect([report.trusted, idsIn(report)]).toEqual([true, ['a', 'a@2026-03-03']]);
    expect(warnings(report)).toMatch(/every search failed on their day: 1 question \(a@2026-03-02\)/);
  }
});

test('forecasts under an earlier prompt do not pass for the new one, until replay makes them again', async () => {
  const { day, compare, replay, searches } = await daily();
  const edited = { configs: { base: { prompt: 'Think hard.' } } };
  await day(1, [A]);
  await day(2, [B], edited);
  expect(idsIn(await compare())).toEqual(['b']);
  await replay({ ...edited, questions: [B] });
  await day(3, [B], edited);
  expect([idsIn(await compare()), searches.length]).toEqual([['a', 'b', 'b@2026-03-03'], 3]);
});

test("today's forecasts are calibrated by a fit to the earlier days", async () => {
  const { day, compare, recording, sql } = await daily({ configs: { base: { calibration: 'exponent' } } });
  const earlier = Array.from({ length: 8 }, (_, at) => ({ id: `q${at}`, text: `Will event ${at} happen?` }));
  await day(1, earlier);
  await resolve(
    recording,
    earlier.map(({ id }, at) => ({ id, outcome: at % 2 })),
  );
  const [{ probability }] = (await day(2, [A])).today.forecasts;
  expect(probability).toBe((await compare()).rows.at(-1).forecasts[0].probability);
  expect(probability).not.toBe(sql("SELECT probability FROM forecasts WHERE question = 'a'")[0].probability);
});

test("a later day's version is not compared with the forecasts that it inherits", async () => {
  const { record, compare } = await daily({ allowSilentTrials: true });
  const listed = (name, asOf) => [0, 1, 0, 1].map((_, at) => ({ id: `${name}${at}`, text: `${name}${at}?`, asOf }));
  const [first, second] = [listed('a', '2026-03-01'), listed('b', '2026-03-02')];
  await record({ questions: first, pipeline: () => 0.2 }, { label: 'v1' });
  const { recording } = await record({ questions: second, pipeline: () => 0.8 }, { label: 'v2' });
  await resolve(
    recording.path,
    [...first, ...second].map(({ id }, at) => ({ id, outcome: at % 2 })),
  );
  const [contrast] = (await compare({ runs: ['v1', 'v2'] })).comparisons;
  expect(contrast).toMatchObject({ questions: 0, identical: false, verdict: 'invalid' });
  expect(contrast.reasons.join()).toMatch(/no question/i);
  expect(warnings(await compare())).toMatch(/forecasts of 4 questions \(a0.* were made by earlier code/);
});

test("branches' days merge unless a forecast would be lost", async () => {
  const { day, recording, path } = await daily();
  await day(1, [A]);
  for (const name of ['overlaps.db', 'apart.db']) copyFileSync(recording, path(name));
  await day(2, [B]);
  await day(3, [B], { recording: path('overlaps.db') });
  await day(3, [A], { recording: path('apart.db') });
  const mergeIn = (name) => merge([path(name)], { into: recording, ours: true });
  await expect(mergeIn('overlaps.db')).rejects.toThrow(/its forecasts of b would be lost/);
  await mergeIn('apart.db');
  expect(idsIn(await compare(recording)).sort()).toEqual(['a', 'a@2026-03-03', 'b']);
});

test('a spoilt reference costs no forecast', async () => {
  const { day } = await daily({ reference: 'market' });
  const report = await day(1, [{ ...A, market: 'not yet' }]);
  expect([report.today.forecasts.length, warnings(report)]).toEqual([1, expect.stringContaining('taken as blank')]);
});

test('after a try on a few of the day, the next step records the rest', async () => {
  const { day, record } = await daily();
  await day(1, [A]);
  vi.setSystemTime('2026-03-02T09:00:00Z');
  const { next } = await record({ questions: [A, B] }, { limit: 1 });
  expect(next.map(({ command }) => command).join()).not.toContain('replay');
});

test('a list that spans midnight gives all its forecasts again', async () => {
  const { day } = await daily();
  const listed = [
    { ...A, asOf: '2026-02-28T23:59:00Z' },
    { ...B, asOf: '2026-03-01T00:00:05Z' },
  ];
  const first = await day(1, listed);
  expect((await day(1, listed)).today.forecasts).toEqual(first.today.forecasts);
});
