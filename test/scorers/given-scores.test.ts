import { renderReport, score } from 'samefacts';
import { describe, expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

const range = (count) => Array.from({ length: count }, (_, at) => at);
/** `a` is right on every second question, and `b` on all but every tenth. */
const SCORE = { a: (n) => n % 2, b: (n) => Number(n % 10 > 0) };
const rows = (more = (_n, _config) => ({})) =>
  ['a', 'b'].flatMap((config) =>
    range(40).map((n) => ({ question_id: `q${n}`, config, score: SCORE[config](n), ...more(n, config) })),
  );
/** 16 of the 40 differences are 1 and the rest 0. */
const EXPECTED = {
  questions: 40,
  difference: expect.closeTo(0.4, 12),
  standardError: expect.closeTo(Math.sqrt(0.24 / 39), 12),
};

test('scores from any tool get a paired test, in the direction asked for', async () => {
  const report = await score(rows());
  expect(report).toMatchObject({
    metric: 'score',
    trusted: true,
    warnings: [],
    comparisons: [{ ...EXPECTED, verdict: 'better' }],
  });
  expect(report.configs.map(({ scores }) => scores)).toEqual([{ score: 0.5 }, { score: 0.9 }]);
  expect((await score(rows(), { lowerIsBetter: true })).comparisons).toMatchObject([{ ...EXPECTED, verdict: 'worse' }]);
  const named = await score(
    rows((n, config) => ({ F1: 1 - SCORE[config](n), group: `g${n % 8}` })),
    { metric: 'f1' },
  );
  expect(named.comparisons).toMatchObject([{ difference: expect.closeTo(-0.4, 12), clusters: 8 }]);
});

test('the CSV that it writes gives the same result again', async () => {
  const file = workspace().write('again.csv', await renderReport(await score(rows()), 'csv'));
  expect(await score(file)).toMatchObject({ warnings: [], comparisons: [EXPECTED] });
});

test('equal scores do not show that the answers were the same', async () => {
  const [contrast] = (await score(rows(() => ({ score: 1 })))).comparisons;
  expect(contrast).toMatchObject({ identical: false, verdict: 'inconclusive' });
});

test('a missing score is a failure, unless a policy says what it is', async () => {
  const table = rows((n, config) => (n === 2 && config === 'b' ? { score: 'NaN' } : {}));
  const report = await score(table);
  expect([report.trusted, report.configs[1].reasons]).toEqual([
    false,
    [expect.stringContaining('(q2), first at forecasts, item 43')],
  ]);
  expect((await score(table, { onFailure: 'worst' })).comparisons).toMatchObject([
    { questions: 40, difference: 15 / 40 },
  ]);
  expect((await score(table, { onFailure: 'drop' })).comparisons).toMatchObject([
    { questions: 39, difference: 15 / 39 },
  ]);
  await expect(score(rows(() => ({ score: 'good' })))).rejects.toThrow('item 1: "good" under "score" is not a score');
});

test('labels on some rows correct the difference', async () => {
  const { comparisons, scorers } = await score(rows((n) => (n < 30 ? { label: n % 2 } : {})));
  expect(comparisons).toMatchObject([
    { verdict: 'inconclusive', difference: 0, judge: { status: 'corrected', labelled: 30 } },
  ]);
  // 48 of 60 agree, and half would by chance.
  expect(scorers[0].kappa).toBeCloseTo(0.6, 12);
});

test("a column of right answers is not taken for people's scores", async () => {
  await expect(score(rows((n) => ({ label: n % 2 })))).rejects.toThrow('looks like the right answer');
  expect((await score(rows((n) => ({ human: n % 2 })))).comparisons).toMatchObject([{ difference: 0 }]);
});

test("a label far off the judge's scale is named", async () => {
  const warningsWith = async (slip) =>
    (await score(rows((n) => (n < 30 ? { label: n === 3 ? slip : n % 2 } : {})))).comparisons[0].warnings;
  expect(await warningsWith(11)).toEqual([expect.stringContaining('0 to 1: 2 labels, such as 11')]);
  expect(await warningsWith(0.5)).toEqual([]);
});

test('forecasts that have a score beside them are still scored as forecasts', async () => {
  expect((await score(rows((n) => ({ probability: 0.5, outcome: n % 2 })))).metric).toBe('brier');
});

describe('promptfoo', () => {
  /** With --repeat 2, which numbers each repeat as a test of its own. */
  const results = (more = (_n, _promptIdx) => ({})) =>
    range(80).flatMap((testIdx) =>
      ['a', 'b'].map((name, promptIdx) => {
        const n = Math.floor(testIdx / 2);
        const value = SCORE[name](n);
        return {
          ...{ testIdx, promptIdx, score: value, success: value === 1, namedScores: n < 20 ? { tone: promptIdx } : {} },
          ...{
            prompt: { raw: 'x', label: `${name}.txt: Answer this at length, and with care: {{q}}` },
            provider: { id: 'echo', label: '' },
          },
          testCase: {
            vars: { q: `Question ${n}`, label: 'x', group: n % 2 },
            assert: [{ type: 'llm-rubric', value: 'Right' }],
          },
          ...{ response: { output: `${name} ${n}` }, gradingResult: { reason: 'As graded.' } },
          ...{ failureReason: 1 - value, ...(value === 0 && { error: 'As graded.' }), ...more(n, promptIdx) },
        };
      }),
    );
  const write = (list, name = 'results.json') =>
    workspace().write(name, JSON.stringify({ evalId: 'e', results: { version: 3, results: list } }));

  test('repeats are not more questions, and a failed assertion is a score', async () => {
    const report = await score(write(results()), { by: ['group'] });
    expect(report.comparisons).toMatchObject([
      { baseline: 'a.txt', candidate: 'b.txt', ...EXPECTED, clusters: 40, judge: { status: 'no-labels' } },
    ]);
    expect(report.configs[0]).toMatchObject({ repeats: 2, scores: { score: 0.5, pass: 0.5 } });
    expect(report.splits).toHaveLength(2);
    const lines = workspace().write(
      'results.jsonl',
      results()
        .map((one) => JSON.stringify(one))
        .join('\n'),
    );
    expect((await score(lines, { metric: 'tone' })).comparisons).toMatchObject([{ questions: 20, difference: 1 }]);
    await expect(score(lines, { metric: 'tome' })).rejects.toThrow('Did you mean "tone"?');
  });

  test.each([
    { failureReason: 2, error: 'It broke.' },
    { gradingResult: { componentResults: [{ reason: 'It broke.', metadata: { graderError: true } }] } },
  ])('its zero for an error is a failure: %o', async (broken) => {
    const report = await score(
      write(results((n, promptIdx) => (n === 3 && promptIdx === 1 ? { score: 0, ...broken } : {}))),
    );
    expect([report.trusted, report.configs[1].reasons.join()]).toEqual([false, expect.stringContaining('It broke.')]);
  });

  test('two runs are told apart by their files', async () => {
    const [before, after] = [0, 1].map((side) => results().filter(({ promptIdx }) => promptIdx === side));
    const report = await score([write(before, 'before.json'), write(after.reverse(), 'after.json')]);
    expect(report.comparisons).toMatchObject([{ baseline: 'before', candidate: 'after', ...EXPECTED }]);
  });
});

describe('Inspect', () => {
  const log = (name, more = (_n) => ({})) =>
    JSON.stringify({
      ...{ version: 2, status: 'success', eval: { task: 'quiz', model: `lab/${name}`, task_args: {} } },
      samples: [1, 2].flatMap((epoch) =>
        range(40).map((n) => ({
          ...{
            id: n,
            epoch,
            input: [{ role: 'user', content: `Question ${n}` }],
            output: { choices: [{ message: { content: name } }] },
          },
          scores: { match: { value: SCORE[name](n) ? 'C' : 'I' }, parts: { value: { half: 'P', words: 'many' } } },
          ...more(n),
        })),
      ),
    });

  test('the scorer that is compared says whether a judge scored, and why', async () => {
    const judged = (name) =>
      log(name, (n) => ({
        scores: {
          match: { value: SCORE[name](n), explanation: 'Matched.' },
          mine: { value: SCORE[name](n), explanation: 'Judged.', metadata: { grading: [] } },
        },
      }));
    const logs = workspace({ 'logs/1.json': judged('a'), 'logs/2.json': judged('b') }).path('logs');
    const said = async (metric) => {
      const { comparisons, rows } = await score(logs, { metric });
      return [comparisons[0].judge?.status, rows[0].forecasts[0].reasons];
    };
    expect(await said('match')).toEqual([undefined, { match: 'Matched.' }]);
    expect(await said('mine')).toEqual(['no-labels', { mine: 'Judged.' }]);
  });

  test('a folder has a log for each configuration, and epochs are repeats', async () => {
    const folder = workspace({ 'logs/1.json': log('a'), 'logs/2.json': log('b'), 'logs/logs.json': '{}' });
    const { code, json } = await folder.run(['score', 'logs', '--json']);
    expect(code).toBe(0);
    expect(json()).toMatchObject({
      metric: 'match',
      reproduce: 'samefacts score logs',
      comparisons: [{ candidate: 'lab/b', ...EXPECTED }],
    });
    expect(json().configs[1]).toMatchObject({ repeats: 2, scores: { match: 0.9, half: 0.5 } });
  });

  test('an error is a failure; other questions under the same ids, and a binary log, are refused', async () => {
    const { path } = workspace({
      'a.json': log('a'),
      'error.json': log('b', (n) => (n === 1 ? { scores: {}, error: { message: 'Timed out.' } } : {})),
      'shuffled.json': log('b', (n) => ({ input: `Question ${39 - n}` })),
    });
    expect((await score([path('a.json'), path('error.json')])).configs[1].reasons.join()).toContain('Timed out.');
    await expect(score([path('a.json'), path('shuffled.json')])).rejects.toThrow('stood for another question');
    await expect(score(path('run.eval'))).rejects.toThrow('inspect log convert');
  });
});

test('a few equal answers are no reason to stop a sequential study', async () => {
  const decisionAfter = async (count) => {
    const same = ['a', 'b'].flatMap((config) =>
      range(count).map((n) => ({ question_id: `q${n}`, config, score: 1, answer: 'Ada' })),
    );
    const [{ identical, decision }] = (await score(same, { sequential: true })).comparisons;
    return [identical, decision];
  };
  expect(await decisionAfter(3)).toEqual([true, 'continue']);
  expect(await decisionAfter(150)).toEqual([true, 'stop']);
});
