import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { accept } from '../../src/commands/accept.ts';
import { check } from '../../src/commands/check.ts';
import { replay } from '../../src/commands/replay.ts';
import { listRuns } from '../../src/commands/runs.ts';
import { QUESTIONS, recordedStudy } from '../support/gated-study.ts';
import { workspace } from '../support/workspace.ts';

const base = { model: 'big', prompt: 'careful', members: 2 };
const timid = { ...base, aggregation: ([p]) => 0.5 + (p - 0.5) / 4 };
const exitOf = async (...input) => (await check(...input)).gate.exitCode;

test('an unchanged study passes offline, and the recording is untouched', async () => {
  const { scenario, recording, model, folder } = await recordedStudy({ base });
  const [bytes, files, calls] = [readFileSync(recording), readdirSync(folder.dir), model.requests.length];
  expect(await check(scenario())).toMatchObject({
    trusted: true,
    gate: { exitCode: 0, checks: [{ config: 'base', status: 'pass', acceptedRun: 1 }] },
    configs: [
      { brier: expect.closeTo(0.01, 12), evidence: { exact: 40, missed: 0 }, modelCalls: { live: 0, replayed: 40 } },
    ],
  });
  expect(readFileSync(recording).equals(bytes)).toBe(true);
  expect([readdirSync(folder.dir), model.requests.length]).toEqual([files, calls]);
});

test('a replay cannot bless a regression; accept can', async () => {
  const { scenario } = await recordedStudy({ base });
  const edited = scenario({ configs: { base: timid } });
  expect((await check(edited)).gate).toMatchObject({
    exitCode: 1,
    checks: [{ message: expect.stringMatching(/Changed: aggregation.*regressed/) }],
  });
  await replay(edited);
  expect(await exitOf(edited)).toBe(1);
  expect(await accept(edited)).toMatchObject({
    trusted: true,
    configs: [{ status: 'accepted', previousRun: 1, acceptedRun: 2 }],
  });
  expect(await exitOf(edited)).toBe(0);
  expect((await accept(edited)).configs[0].status).toBe('unchanged');
});

test("a regression in the pipeline's own code fails, and --stored does not run that code", async () => {
  const { scenario } = await recordedStudy({ base });
  const { pipeline } = scenario();
  expect(await exitOf(scenario({ pipeline: async (input) => 1 - (await pipeline(input)) }))).toBe(1);
  const broken = () => Promise.reject(new Error('broken'));
  expect(await exitOf(scenario({ pipeline: broken }))).toBe(3);
  expect(await exitOf(scenario({ pipeline: broken }), { stored: true })).toBe(0);
  expect(await exitOf(scenario({ pipeline: broken, configs: { base: timid } }), { stored: true })).toBe(1);
});

test('a changed prompt is stale even if the pipeline hides the error, and no model is called', async () => {
  const { scenario, model } = await recordedStudy({ base });
  const { pipeline } = scenario();
  const calls = model.requests.length;
  const edited = scenario({
    configs: { base: { ...base, prompt: 'new' } },
    pipeline: (input) => pipeline(input).catch(() => 0.5),
  });
  for (const stored of [false, true]) {
    expect(await check(edited, { stored })).toMatchObject({
      trusted: false,
      configs: [{ brier: null }],
      gate: { exitCode: 3, checks: [{ status: 'stale', message: expect.stringContaining('samefacts replay') }] },
    });
  }
  expect(model.requests).toHaveLength(calls);
});

test('a new configuration is stale until it has a run, and a candidate brings the baseline with it', async () => {
  const { scenario } = await recordedStudy({ base });
  const wider = scenario({ configs: { base, timid }, gate: { candidates: ['timid'] } });
  expect(await exitOf(wider)).toBe(3);
  expect(await exitOf(wider, { configs: ['base'] })).toBe(0);
  await replay(wider);
  const { checks } = (await check(wider, { configs: ['timid'] })).gate;
  expect(checks.map(({ config, against, status }) => [config, against, status])).toEqual([
    ['base', 'accepted', 'pass'],
    ['timid', 'accepted', 'pass'],
    ['timid', 'baseline', 'fail'],
  ]);
});

test('accept passes over a shard or another evidence mode, and refuses what is invalid or needs the model', async () => {
  const { scenario, recording } = await recordedStudy({ base });
  await replay(scenario(), { shard: '1/2' });
  await replay(scenario(), { evidence: 'ranked' });
  expect((await accept(scenario())).configs).toMatchObject([{ status: 'unchanged', acceptedRun: 1 }]);
  for (const edit of [{ pipeline: () => Number.NaN }, { configs: { base: { ...base, prompt: 'never run' } } }]) {
    expect(await accept(scenario(edit))).toMatchObject({
      trusted: false,
      configs: [{ status: 'refused', acceptedRun: 1 }],
    });
  }
  expect((await listRuns(recording)).runs).toHaveLength(3);
});

test('the commands exit 0, 1 and 3, with JSON and a report whatever the code', async () => {
  const text = (rule) => `export default {
    questions: ${JSON.stringify(QUESTIONS)}, recording: 'r.db', allowSilentTrials: true,
    pipeline: ({ question }) => (Number(question.id.slice(1)) % 2 ? 0.8 : 0.2),
    configs: { base: { aggregation: ${rule} } },
  };`;
  const { run, write, path } = workspace({ 's.mjs': text("'mean'") });
  expect((await run(['record', 's.mjs'])).code).toBe(0);
  expect(await run(['check', 's.mjs'])).toMatchObject({ code: 0, stdout: expect.stringContaining('The gate passed') });
  write('s.mjs', text('() => 0.5'));
  const failed = await run(['check', 's.mjs', '--json', '--output', 'gate.xml']);
  expect([failed.code, failed.json()]).toMatchObject([
    1,
    { schemaVersion: 1, configs: [{ brier: 0.25 }], comparisons: [] },
  ]);
  expect(readFileSync(path('gate.xml'), 'utf8')).toContain('<failure');
  write('s.mjs', text("'mean'").replace('0.8', 'NaN'));
  expect(await run(['accept', 's.mjs'])).toMatchObject({ code: 3, stdout: expect.stringContaining('refused') });
});

test('gate.sequential asks more of a lead than one look does, and a command can say otherwise', async () => {
  // Better on 15 of the 20 questions, and a little worse on the rest.
  const pipeline = ({ question, config }) => {
    const at = Number(question.id.slice(1));
    const right = config.prompt === 'base' ? 0.6 : [0.75, 0.5][Number(at >= 15)];
    return at % 2 ? right : 1 - right;
  };
  const configs = { base: { prompt: 'base' }, bold: { prompt: 'bold' } };
  const { scenario } = await recordedStudy(configs, { pipeline, allowSilentTrials: true });
  const gated = (sequential) => scenario({ gate: { candidates: ['bold'], sequential } });
  const [once, always] = [await replay(gated(false)), await replay(gated(true))];
  expect(once.comparisons[0]).toMatchObject({ verdict: 'better' });
  expect(always.comparisons[0]).toMatchObject({ verdict: 'inconclusive', decision: 'continue' });
  expect([await exitOf(gated(false)), await exitOf(gated(true))]).toEqual([0, 1]);
  expect((await replay(gated(false), { sequential: true })).comparisons).toEqual(always.comparisons);
});
