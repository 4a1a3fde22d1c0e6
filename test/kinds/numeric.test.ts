import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withKind } from '../../src/domain/question.ts';
import { aggregateAnswers } from '../../src/kinds/aggregate.ts';
import { numeric } from '../../src/kinds/numeric/numeric.ts';
import { gridOf } from '../../src/kinds/numeric/range.ts';
import { scoreAnswers } from '../../src/kinds/score-answers.ts';

const asking = (range) => withKind({ id: 'q', text: '?', ...numeric.readFields({ range }) }, 'numeric');
function scoresOf(range, returned, outcome) {
  const question = asking(range);
  const answer = numeric.readAnswer(returned, question);
  const scores = scoreAnswers([answer], { ...question, outcome: numeric.readOutcome(outcome, question) });
  return Object.fromEntries(Object.entries(scores).map(([name, [score]]) => [name, score]));
}
const EVEN = { cdf: [0, 1] };
const seeded = { seed: 1, numRuns: 60 };

test('an even spread has the CRPS (z^3 + (1 - z)^3) / 3 at position z, on linear, log and date ranges', () => {
  const atQuarter = { crps: expect.closeTo((0.25 ** 3 + 0.75 ** 3) / 3, 12), baseline: expect.closeTo(0, 9) };
  expect(scoresOf({ min: -10, max: 30 }, EVEN, 0)).toMatchObject(atQuarter);
  expect(scoresOf({ min: 1, max: 10_000, zeroPoint: 0 }, EVEN, 10)).toMatchObject(atQuarter);
  expect(scoresOf({ min: '2026-01-01', max: '2026-01-05' }, EVEN, '2026-01-02T01:00+01:00')).toMatchObject(atQuarter);
});

test("a log range puts a value where Metaculus's formula does", () => {
  for (const [min, max, zeroPoint] of [
    [5, 800, -3],
    [-50, -1, 0],
  ]) {
    const ratio = (max - zeroPoint) / (min - zeroPoint);
    const theirs = (u) => min + ((max - min) * (ratio ** u - 1)) / (ratio - 1);
    expect(gridOf({ min, max, zeroPoint })).toEqual(
      Array.from({ length: 201 }, (_, at) => expect.closeTo(theirs(at / 200), 9)),
    );
  }
});

test('each whole number has a step of its own', () => {
  const range = { min: 0, max: 3, step: 1, openAbove: true };
  const masses = [0.1, 0.2, 0.3, 0.25, 0.15];
  for (const cdf of [
    [0, 0.1, 0.3, 0.6, 0.85],
    [0.1, 0.3, 0.6, 0.85],
  ]) {
    expect([0, 1, 2, 3, 4].map((outcome) => Math.exp(-scoresOf(range, { cdf }, outcome).log))).toEqual(
      masses.map((mass) => expect.closeTo(mass, 12)),
    );
  }
  expect(scoresOf(range, { cdf: [0.1, 0.3, 0.6, 0.85] }, 2).baseline).toBeCloseTo(50 * Math.log(0.3 / (0.95 / 4)), 9);
  expect(Math.exp(-scoresOf(range, { quantiles: { 0.1: 2, 0.5: 2, 0.9: 2 } }, 2).log)).toBeGreaterThan(0.8);
});

test('CRPS on whole numbers is the ranked probability score, which rewards an honest answer', () => {
  const range = { min: 0, max: 2, step: 1 };
  const crpsOf = (cdf, outcome) => scoresOf(range, { cdf }, outcome).crps;
  expect(crpsOf([0, 1, 1], 1)).toBeCloseTo(0, 12);
  expect(crpsOf([0.2, 0.7, 1], 1)).toBeCloseTo((0.2 ** 2 + 0.3 ** 2) / 3, 12);
  const expected = (cdf) => 0.2 * crpsOf(cdf, 0) + 0.5 * crpsOf(cdf, 1) + 0.3 * crpsOf(cdf, 2);
  for (const low of [0.15, 0.2, 0.25])
    for (const high of [0.65, 0.75]) expect(expected([low, high, 1])).toBeGreaterThan(expected([0.2, 0.7, 1]));
  const open = { ...range, openBelow: true, openAbove: true };
  expect(scoresOf(open, { cdf: [0, 0, 0, 0] }, 'below').crps).toBeCloseTo(1, 12);
  expect(scoresOf(open, { cdf: [0, 0, 0, 0] }, 'above').crps).toBeCloseTo(0, 12);
});

const quantiles = fc
  .array(fc.integer({ min: 0, max: 200 }), { minLength: 3, maxLength: 3 })
  .map((values) => values.sort((a, b) => a - b));
const open = fc.record({ openBelow: fc.boolean(), openAbove: fc.boolean() });
const rises = (cdf) => cdf.every((chance, at) => chance >= (cdf[at - 1] ?? 0) && chance <= 1);

test('quantiles become a CDF that passes through them, keeps to closed ends and rules out nothing', () => {
  const holds = ([low, middle, high], ends) => {
    const question = asking({ min: 0, max: 200, ...ends });
    const { cdf } = numeric.readAnswer({ quantiles: { 0.1: low, 0.5: middle, 0.9: high } }, question);
    expect(rises(cdf)).toBe(true);
    expect([cdf[0] > 0, cdf[200] < 1]).toEqual([ends.openBelow, ends.openAbove]);
    expect(cdf.slice(1).every((chance, at) => chance > cdf[at])).toBe(true);
    if (low > 0 && low < middle && middle < high && high < 200)
      expect([cdf[low], cdf[middle], cdf[high]]).toEqual([0.1, 0.5, 0.9].map((level) => expect.closeTo(level, 9)));
  };
  fc.assert(fc.property(quantiles, open, holds), {
    ...seeded,
    examples: [
      [[0, 0, 0], { openBelow: false, openAbove: false }],
      [[200, 200, 200], { openBelow: true, openAbove: false }],
    ],
  });
});

test.each(['mean', 'median', 'trimmed-mean', 'log-pool', 'quantile-mean'])(
  '%s gives a CDF, and leaves members who agree as they are',
  (rule) => {
    const holds = (panel, ends) => {
      const question = asking({ min: 0, max: 200, ...ends });
      const answers = panel.map(([low, , high]) =>
        numeric.readAnswer({ quantiles: { 0.1: low, 0.9: high + 1e-9 > 200 ? 200 : high } }, question),
      );
      const pool = (given) =>
        aggregateAnswers(
          rule,
          given.map((answer, member) => ({ answer, member })),
          3,
          question,
        );
      const { cdf } = pool(answers);
      expect(rises(cdf)).toBe(true);
      expect([cdf[0] > 0, cdf[200] < 1]).toEqual([ends.openBelow, ends.openAbove]);
      const same = pool([answers[0], answers[0], answers[0]]).cdf;
      expect(Math.max(...same.map((chance, at) => Math.abs(chance - answers[0].cdf[at])))).toBeLessThan(1e-5);
    };
    fc.assert(fc.property(fc.array(quantiles, { minLength: 3, maxLength: 3 }), open, holds), {
      ...seeded,
      numRuns: 15,
    });
  },
);

test('two who disagree: the mean of CDFs keeps both peaks, and the mean of quantiles puts one between them', () => {
  const question = asking({ min: 0, max: 200 });
  const members = [20, 120].map((low, member) => ({
    member,
    answer: numeric.readAnswer({ quantiles: { 0: low, 1: low + 20 } }, question),
  }));
  const at = (rule) =>
    [30, 70, 80, 90, 130].map((x) => Number(aggregateAnswers(rule, members, 2, question).cdf[x].toFixed(6)));
  expect(at('mean')).toEqual([0.25, 0.5, 0.5, 0.5, 0.75]);
  expect(at('quantile-mean')).toEqual([0, 0, 0.5, 1, 1]);
});

test('the PIT histogram is flat for calibrated forecasts, and a U for narrow ones', () => {
  const question = asking({ min: 0, max: 100 });
  const summary = (returned) =>
    numeric.summarise(
      Array.from({ length: 200 }, (_, at) => ({
        question: { ...question, outcome: at / 2 + 0.25 },
        answers: [numeric.readAnswer(returned, question)],
      })),
    );
  expect(summary(EVEN).pit).toEqual(Array(10).fill(expect.closeTo(0.1, 9)));
  const narrow = summary({ quantiles: { 0: 25, 1: 75 } });
  expect([narrow.pit[0], narrow.pit[4], narrow.pit[9]]).toEqual(
    [0.3, 0.05, 0.3].map((share) => expect.closeTo(share, 9)),
  );
  expect(narrow.intervalCoverage[1]).toMatchObject({ level: 0.8, observed: expect.closeTo(0.4, 9) });
});

test.each([
  [{ cdf: [0.2, 0.6, 1] }, /starts at 0.2, but nothing can be below 0. Start it at 0/],
  [{ cdf: [0, 30, 100] }, /30 as cdf\[1\]. Make it a number from 0 to 1/],
  [{ cdf: [0, Number.NaN, 1] }, /NaN as cdf\[1\]/],
  [{ quantiles: { 10: 5, 90: 50 } }, /a quantile for "10". Give levels from 0 to 1/],
  [{ quantiles: { 0.1: 50, 0.9: 5 } }, /quantiles that fall, from 50 at 0.1 to 5 at 0.9/],
  [{ quantiles: { 0.5: 50 } }, /Give two or more/],
  [{ quantiles: { 0.1: 5, 0.9: 5000 } }, /5000 as the 0.9 quantile, which is past a closed end/],
  [42, /42 to a numeric question. Return \{ quantiles/],
])('%j is refused with its fix', (returned, message) => {
  expect(() => numeric.readAnswer(returned, asking({ min: 0, max: 100 }))).toThrow(message);
});
