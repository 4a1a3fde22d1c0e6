import { copyFileSync, existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compare } from '../../src/commands/compare.ts';
import { merge } from '../../src/commands/merge.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { resolve } from '../../src/commands/resolve.ts';
import { listRuns } from '../../src/commands/runs.ts';
import { verify } from '../../src/commands/verify.ts';
import { withRecording } from '../../src/store/recording.ts';
import { study } from '../support/sample-study.ts';

const SHARDS = [1, 2, 3, 4];
const NOTHING = { questions: 0, exchanges: 0, runs: 0 };

/** The comparison, apart from the file's name and the ids and times of its runs. */
async function resultOf(path) {
  const { configs, comparisons, questions, fairness, guards, trusted, recording } = await compare(path);
  const result = { configs, comparisons, questions, fairness, guards, trusted, digest: recording.evidenceDigest };
  // Two recordings made their live calls at other times, and waited for them differently.
  return JSON.parse(
    JSON.stringify(result, (key, value) => (/^(run|trial|latency)$|At$/.test(key) ? undefined : value)),
  );
}

test('four shards, merged, give the evidence digest and the comparison of one unsharded run', async () => {
  const { scenario, path, run, server } = await study();
  const options = { questions: 14, repeats: 2 };
  for (const shard of [undefined, ...SHARDS]) {
    const own = scenario(`${shard ?? 'whole'}.db`, options);
    await record(own, { shard: shard && `${shard}/4` });
    await replay(own, { shard: shard && `${shard}/4` });
  }
  server.stop();
  const merged = await run(['merge', '3.db', '1.db', '4.db', '2.db', '--into', 'merged.db', '--json']);
  const whole = await resultOf(path('whole.db'));
  expect(whole.comparisons).toHaveLength(2);
  expect(merged.json()).toMatchObject({ evidenceDigest: whole.digest, added: { questions: 14, runs: 3 } });
  expect(await resultOf(path('merged.db'))).toEqual(whole);
  expect((await verify(path('merged.db'))).damage).toEqual([]);
  expect((await listRuns(path('merged.db'))).runs).toMatchObject(
    Array(3).fill({ shard: null, questions: 14, accepted: true }),
  );
  expect(
    (
      await merge(
        SHARDS.map((shard) => path(`${shard}.db`)),
        { into: path('merged.db') },
      )
    ).added,
  ).toEqual(NOTHING);
  expect((await replay(scenario('merged.db', options), { offline: true })).comparisons).toEqual(whole.comparisons);
});

test('a question that came with its outcome can be topped up, in whatever order its shards are merged', async () => {
  const { scenario, path } = await study();
  for (const shard of [1, 2]) await record(scenario(`${shard}.db`), { shard: `${shard}/2` });
  await merge([path('2.db'), path('1.db')], { into: path('merged.db') });
  const { comparisons } = await replay(scenario('merged.db'), { topUp: true });
  expect(comparisons.map(({ scope }) => scope)).toEqual(['as-live', 'as-live']);
  expect((await verify(path('merged.db'))).damage).toEqual([]);
});

test('replay shards that began as copies of one recording add only their own work to it', async () => {
  const { scenario, path } = await study();
  const options = { questions: 3 };
  await record(scenario('base.db', options));
  for (const name of ['whole', ...SHARDS]) copyFileSync(path('base.db'), path(`${name}.db`));
  await replay(scenario('whole.db', options));
  for (const shard of SHARDS) await replay(scenario(`${shard}.db`, options), { shard: `${shard}/4` });
  await resolve(path('2.db'), [{ id: 'q0', outcome: 1 }]);
  await resolve(path('whole.db'), [{ id: 'q0', outcome: 1 }]);

  await merge(
    SHARDS.map((shard) => path(`${shard}.db`)),
    { into: path('base.db') },
  );
  expect(await resultOf(path('base.db'))).toEqual(await resultOf(path('whole.db')));
  expect(await verify(path('base.db'))).toMatchObject({ ok: true, counts: (await verify(path('whole.db'))).counts });
  expect((await listRuns(path('base.db'))).runs.filter((run) => run.accepted).map(({ id }) => id)).toEqual([1, 3, 4]);
});

test('shards that were run one after another in a single file are joined there', async () => {
  const { scenario, path } = await study();
  for (const shard of ['1/2', '2/2']) await record(scenario(), { shard });
  const { joined } = await merge([path('sample.db')], { into: path('sample.db') });
  expect(joined).toEqual([{ run: 3, config: 'careful', shards: 2 }]);
  expect((await compare(path('sample.db'))).configs[0].questions).toBe(4);
});

test('a question with no asOf keeps the one that its own shard gave it', async () => {
  const { scenario, path } = await study();
  const questions = ['q0', 'q1'].map((id) => ({ id, text: 'Will it?' }));
  for (const shard of [1, 2]) await record({ ...scenario(`${shard}.db`), questions }, { shard: `${shard}/2` });
  await merge([path('1.db'), path('2.db')], { into: path('merged.db') });
  const asOf = (name) =>
    withRecording(path(name), 'read', (recording) => recording.questions.list().map((one) => one.asOf));
  expect(await asOf('merged.db')).toEqual([(await asOf('1.db'))[0], (await asOf('2.db'))[1]]);
});

describe('a conflict is named, and nothing is written', () => {
  const edited = (edit) => (scenario) => ({
    ...scenario,
    questions: scenario.questions.map((one) => ({ ...one, ...edit })),
  });
  const same = (scenario) => scenario;

  test.each([
    ['a missing shard', '2/3', same, /"careful" is missing shards 1\/3 and 3\/3/],
    [
      'another prompt',
      '2/2',
      (one) => ({ ...one, configs: { careful: { ...one.configs.careful, prompt: 'x' } } }),
      /differ in prompt/,
    ],
    ['other repeats', '2/2', (one) => ({ ...one, repeats: 2 }), /differ in repeats/],
    ['other code', '2/2', (one) => ({ ...one, pipeline: (input) => one.pipeline(input) }), /differ in pipeline code/],
    ['another wording', '2/2', edited({ text: 'Other?' }), /question "q0" differs in "text"/],
    ['another outcome', '2/2', edited({ outcome: 1 }), /gives question "q0" another outcome/],
    ['other questions', '2/2', (one) => ({ ...one, questions: one.questions.slice(1) }), /both ran question "q2"/],
    [
      'one shard twice',
      '1/2',
      (one) => ({ ...one, pipeline: () => 0.5, allowSilentTrials: true }),
      /conflicts with the same shard/,
    ],
  ])('%s', async (_, shard, change, message) => {
    const { scenario, path } = await study();
    await record(scenario('1.db'), { shard: '1/2' });
    await record(change(scenario('2.db')), { shard });
    await expect(merge([path('1.db'), path('2.db')], { into: path('merged.db') })).rejects.toThrow(message);
    expect(existsSync(path('merged.db'))).toBe(false);
    const { recordingDigest } = await verify(path('1.db'));
    await expect(merge([path('2.db')], { into: path('1.db') })).rejects.toThrow('Nothing was merged');
    expect(await verify(path('1.db'))).toMatchObject({ ok: true, recordingDigest });
  });

  test('two answers to one request', async () => {
    let figure = 0;
    const { scenario, path } = await study({
      spoil: (line, reply) => line.startsWith('/page/q1') && reply.end(`{"figure":${figure++}}`),
    });
    for (const name of ['1.db', '2.db']) await record(scenario(name));
    await expect(merge([path('1.db'), path('2.db')], { into: path('merged.db') })).rejects.toThrow(
      /2.db conflicts .* another answer to GET http:\/\/sample.invalid\/page\/q1 for question "q1"/,
    );
  });

  test('an unfinished shard', async () => {
    const interruption = new AbortController();
    let isSecond = false;
    const { scenario, path } = await study({
      spoil: (line) => void (isSecond && line.startsWith('/page/') && interruption.abort()),
    });
    await record(scenario('1.db'), { shard: '1/2' });
    isSecond = true;
    await expect(record(scenario('2.db'), { shard: '2/2', signal: interruption.signal })).rejects.toThrow();
    await expect(merge([path('1.db'), path('2.db')], { into: path('merged.db') })).rejects.toThrow(
      /shard 2\/2 .* is unfinished/,
    );
  });
});
