import { describe, expect, test } from 'vitest';
import { compare, questionsOf, runOf } from '../support/runs.ts';

const close = (value) => expect.closeTo(value, 12);
const saying = (pattern) => expect.arrayContaining([expect.stringMatching(pattern)]);
const base = runOf('base', 0.6);

test('scores, difference and the changed factor', () => {
  const { trusted, configs, comparisons, rows } = compare([
    base,
    runOf('terse', 0.8, { factors: { prompt: 'Briefly.' } }),
  ]);
  expect(trusted).toBe(true);
  expect(configs[1]).toMatchObject({
    name: 'terse',
    questions: 40,
    failed: 0,
    brier: close(0.04),
    sharpness: close(0.3),
    coverage: 1,
  });
  expect(comparisons).toMatchObject([
    {
      baseline: 'base',
      candidate: 'terse',
      changed: ['prompt'],
      difference: close(-0.12),
      verdict: 'better',
      notes: [],
    },
  ]);
  expect(rows[1].forecasts[1]).toEqual({
    config: 'terse',
    status: 'ok',
    probability: 0.8,
    score: close(0.04),
    loss: close(0.04),
  });
});

test("the baseline and the margin come from the study, and the margin only for the study's metric", () => {
  const runs = [base, runOf('other', 0.7)];
  const study = { configs: ['other', 'base'], gate: { metric: 'brier', margin: 0.005 } };
  expect(compare(runs, { study })).toMatchObject({
    baseline: 'other',
    margin: 0.005,
    configs: [{ name: 'other' }, { name: 'base' }],
  });
  expect(compare(runs, { study, metric: 'log', baseline: 'base' })).toMatchObject({ baseline: 'base', margin: 0.02 });
  expect(() => compare(runs, { baseline: 'othr' })).toThrow(/Did you mean "other"/);
});

test('the loss is averaged over repeats, not the forecast, and repeats do not narrow a bin', () => {
  const [spread] = compare([runOf('spread', (_, repeat) => [0.4, 0.8][repeat], { repeats: 2 })]).configs;
  expect(spread.brier).toEqual(close(0.2));
  const [[once], [thrice]] = [1, 3].map((repeats) => compare([runOf('a', 0.6, { repeats })]).configs[0].reliability);
  expect(thrice).toMatchObject({ count: 3 * once.count, interval: once.interval.map(close) });
});

test('an inconclusive comparison says what would settle it', () => {
  const noisy = runOf('noisy', (i, repeat) => ((i % 3 === 0) === (repeat === 0) ? 0.9 : 0.35 + (i % 5) / 20), {
    repeats: 2,
    factors: { model: 'big', members: 3 },
  });
  const [{ verdict, notes }] = compare([runOf('base', 0.6, { repeats: 2 }), noisy]).comparisons;
  expect(verdict).toBe('inconclusive');
  expect(notes).toEqual(
    [/can detect a difference of about/, /more repeats would help:/, /model and members.*attribute/].map((note) =>
      expect.stringMatching(note),
    ),
  );
});

test('clusters come from the questions', () => {
  const questions = questionsOf(40, (i) => ({ cluster: `c${i >> 2}` }));
  expect(compare([base, runOf('b', 0.7)], { questions }).comparisons[0]).toMatchObject({ questions: 40, clusters: 10 });
});

test('unresolved questions are counted and kept, but not scored', () => {
  const runs = [base, runOf('b', (i) => (i < 10 ? 0.1 : 0.6))];
  const some = compare(runs, { questions: questionsOf(40, (i) => (i < 10 ? { outcome: undefined } : {})) });
  expect(some).toMatchObject({ warnings: saying(/10 of 40/), comparisons: [{ questions: 30, difference: 0 }] });
  expect(some.configs[1]).toMatchObject({ questions: 30, unresolved: 10, brier: close(0.16) });
  expect(some.rows[1].forecasts[1]).toMatchObject({ probability: 0.1, loss: null });
  const none = compare(runs, { questions: questionsOf(40, () => ({ outcome: undefined })) });
  expect(none).toMatchObject({
    trusted: true,
    configs: [{ brier: null }, {}],
    comparisons: [{ verdict: 'inconclusive', difference: null }],
  });
});

describe('no configuration wins by failing', () => {
  const hard = (i) => (i < 4 ? 0.1 : 0.8);
  const runs = [runOf('base', hard), runOf('shy', (i) => (i < 4 ? 'failed' : 0.8))];

  test('by default a failure leaves no figure to quote', () => {
    expect(compare(runs)).toMatchObject({
      trusted: false,
      configs: [{ valid: true }, { valid: false, questions: 40, failed: 4, brier: null, reliability: [] }],
      comparisons: [
        {
          verdict: 'invalid',
          difference: null,
          interval: null,
          p: null,
          reasons: saying(/4 of 40.*q0: no reply.*onFailure/s),
        },
      ],
    });
  });

  test.each([
    ['half', (4 * (0.25 - 0.81)) / 40],
    ['worst', (4 * (1 - 0.81)) / 40],
    ['drop', 0],
  ])('onFailure %s is stated, and the headlines still differ by the difference', (onFailure, difference) => {
    const { trusted, configs, comparisons } = compare(runs, { study: { onFailure } });
    expect(trusted).toBe(true);
    expect(configs[1]).toMatchObject({
      failed: 4,
      coverage: 0.9,
      warnings: saying(new RegExp(`4 of 40.*${onFailure}`)),
    });
    expect(comparisons[0].difference).toEqual(close(difference));
    expect(configs[1].brier - configs[0].brier).toEqual(close(difference));
  });

  test('no policy excuses failing everything', () => {
    expect(compare([runOf('dead', 'failed')], { study: { onFailure: 'half' } }).trusted).toBe(false);
  });

  test('an abstention is scored at 0.5, uncalibrated', () => {
    const calibration = { method: 'platt', slope: 1, intercept: 2 };
    const [config] = compare([runOf('a', 'abstained', { factors: { calibration } })]).configs;
    expect(config).toMatchObject({ valid: true, abstained: 40, coverage: 0, brier: 0.25 });
  });
});

describe('calibration', () => {
  const varied = (i) => (i % 5 === 0 ? 0.3 : 0.6 + (i % 7) / 30);
  const calibrated = (calibration, right = varied) =>
    compare([runOf('a', right, { factors: { calibration } })]).configs[0];

  test('a fitted one is scored out of sample, and pasting its fit back is called in sample', () => {
    const { brier, calibration } = calibrated({ method: 'exponent' });
    expect(calibration).toMatchObject({
      validation: 'leave-one-out',
      atBoundary: false,
      spread: [{ parameter: 'exponent' }],
    });
    expect(brier).toBeGreaterThan(calibration.brierInSample);
    expect(calibrated(calibration.fixed)).toMatchObject({
      brier: close(calibration.brierInSample),
      warnings: saying(/in sample/),
    });
    expect(calibrated({ method: 'exponent', exponent: 1.1 }).warnings).toEqual([]);
  });

  test('a fit on the end of its range is warned of', () => {
    expect(calibrated({ method: 'exponent' }, 0.7).warnings).toEqual(saying(/3, sits on the end/));
  });

  test('one cluster leaves nothing to validate on', () => {
    const run = runOf('a', varied, { factors: { calibration: { method: 'platt' } } });
    expect(compare([run], { questions: questionsOf(40, () => ({ cluster: 'all' })) })).toMatchObject({
      trusted: false,
    });
  });
});

describe('splits', () => {
  const questions = questionsOf(40, (i) => ({ topic: i < 20 ? 'rates' : i < 38 ? 'sport' : '' }));
  const runs = [base, runOf('b', (i) => (i < 20 ? 0.7 + (i % 3) / 10 : 0.52 + (i % 3) / 10))];

  test('each value is tested, corrected for their number', () => {
    const { splits } = compare(runs, { questions, by: ['topic'] });
    expect(splits.map(({ value, comparisons: [{ questions, verdict }] }) => [value, questions, verdict])).toEqual([
      ['rates', 20, 'better'],
      ['sport', 18, 'inconclusive'],
      [null, 2, 'inconclusive'],
    ]);
    expect(splits[0].comparisons[0].pAdjusted / splits[0].comparisons[0].p).toEqual(close(3));
  });

  test('a field that no question has, and the outcome, are refused', () => {
    expect(() => compare(runs, { questions, by: ['topik'] })).toThrow(/Did you mean "topic"/);
    expect(() => compare(runs, { questions, by: ['outcome'] })).toThrow(/known beforehand/);
  });
});

test('one large cluster widens the interval, and a note says how few the clusters count as', () => {
  const questions = Array.from({ length: 40 }, (_, i) => ({
    id: `q${i}`,
    text: `Question ${i}?`,
    outcome: i % 2,
    cluster: `c${Math.min(i, 16)}`,
  }));
  const [contrast] = compare([runOf('a', 0.5), runOf('b', (i) => (i < 16 ? 0.5 : 0.8))], { questions }).comparisons;
  expect(contrast).toMatchObject({ verdict: 'inconclusive', withheld: false, clusters: 17 });
  expect(contrast.notes).toContainEqual(expect.stringMatching(/17 clusters are so unequal that they count as 3\.\d/));
});
