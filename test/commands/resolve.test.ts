import { expect, test } from 'vitest';
import { compare } from '../../src/commands/compare.ts';
import { replay } from '../../src/commands/replay.ts';
import { resolve } from '../../src/commands/resolve.ts';
import { withRecording } from '../../src/store/recording.ts';
import { QUESTIONS, recordedStudy } from '../support/gated-study.ts';

const configs = { base: { model: 'small', prompt: 'plain' } };
const open = QUESTIONS.map(({ id, text }) => ({ id, text }));
const scoreOf = async (source) => (await compare(source)).configs[0];

test('forecasts made before the outcomes are scored once resolve, or the questions file, gives them', async () => {
  const { scenario, recording, folder } = await recordedStudy(configs, { questions: open });
  expect(await scoreOf(recording)).toMatchObject({ brier: null, unresolved: 20 });
  expect(await scoreOf(scenario({ questions: QUESTIONS }))).toMatchObject({
    brier: expect.closeTo(0.16, 12),
    unresolved: 0,
  });

  folder.write('outcomes.csv', 'question_id,outcome\nq0,no\nq1,yes\nq2,\nq99,yes\n');
  expect(await folder.run(['resolve', 'study.db', 'outcomes.csv'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Added 2 outcomes'),
    stderr: expect.stringContaining('q99'),
  });
  expect(await scoreOf(recording)).toMatchObject({ brier: expect.closeTo(0.16, 12), questions: 2, unresolved: 18 });
});

test('a correction wins over the questions file, is reported as a conflict, and keeps its history', async () => {
  const { scenario, recording } = await recordedStudy(configs);
  const correction = [{ question_id: 'q0', outcome: 1, note: 'recount' }];
  expect((await resolve(recording, correction)).changes).toEqual([{ question: 'q0', from: 0, to: 1, note: 'recount' }]);
  expect(await resolve(recording, correction)).toMatchObject({ changes: [], unchanged: 1 });
  expect(await replay(scenario())).toMatchObject({
    configs: [{ brier: expect.closeTo((19 * 0.16 + 0.36) / 20, 12) }],
    warnings: expect.arrayContaining([expect.stringMatching(/"q0" conflict/)]),
  });

  const blank = [{ question_id: 'q0', outcome: '' }];
  expect((await resolve(recording, blank)).changes).toEqual([]);
  expect((await resolve(recording, blank, { withdraw: true })).changes).toMatchObject([{ from: 1, to: 0 }]);
  const history = await withRecording(recording, 'read', ({ questions }) => questions.outcomeHistory());
  expect(history.filter(({ question }) => question === 'q0').map(({ source, outcome }) => [source, outcome])).toEqual([
    ['questions', 0],
    ['resolve', 1],
    ['resolve', null],
  ]);
});

test('a table for another recording is refused', async () => {
  const { recording } = await recordedStudy(configs);
  await expect(resolve(recording, [{ question_id: 'Q1', outcome: 1 }])).rejects.toThrow(/Did you mean "q1"/);
});
