import { compareForecasts } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { CHANCES, equal, SIDES, simulate } from '../../bench/verdicts/worlds.mjs';

const alternating = (count) => Array.from({ length: count }, (_, i) => i % 2);
/** Gives what happened the probability `right`, which may vary by question. */
const giving = (outcomes, right) =>
  outcomes.map((outcome, i) => Math.abs(1 - outcome - (typeof right === 'function' ? right(i) : right)));

function judge(outcomes, from, to, options = {}) {
  return compareForecasts({
    outcomes,
    baseline: giving(outcomes, from),
    candidates: [giving(outcomes, to)],
    ...options,
  })[0];
}

test('the figures of a paired t test', () => {
  // Differences of -0.09 and +0.11 in turn: a mean of 0.01, a standard error of 1/30, t = 0.3 on 9 degrees of freedom.
  expect(judge(alternating(10), 0.5, (i) => (i % 2 ? 0.6 : 0.4))).toMatchObject({
    difference: expect.closeTo(0.01, 12),
    standardError: expect.closeTo(1 / 30, 12),
    interval: [expect.closeTo(0.01 - 2.262157 / 30, 6), expect.closeTo(0.01 + 2.262157 / 30, 6)],
    p: expect.closeTo(0.771, 3),
    detectable: expect.closeTo((2.262157 + 0.883404) / 30, 6),
    questionsNeeded: 875,
    verdict: 'inconclusive',
    withheld: false,
  });
});

test('each verdict, with a margin for each metric', () => {
  const outcomes = alternating(40);
  const nudged = (i) => (i % 4 < 2 ? 0.71 : 0.69);
  expect(judge(outcomes, 0.6, 0.8).verdict).toBe('better');
  expect(judge(outcomes, 0.8, 0.6).verdict).toBe('worse');
  expect(judge(outcomes, 0.7, nudged)).toMatchObject({ verdict: 'equivalent', margin: 0.01 });
  expect(judge(outcomes, 0.7, nudged, { margin: 0.001 }).verdict).toBe('inconclusive');
  expect(judge(outcomes, 0.6, 0.8, { metric: 'log' })).toMatchObject({
    margin: 0.02,
    difference: expect.closeTo(Math.log(0.75), 12),
  });
});

test('a candidate that passes alone does not pass among many', () => {
  const outcomes = alternating(40);
  const [baseline, candidate] = [giving(outcomes, 0.5), giving(outcomes, (i) => (i < 29 ? 0.6 : 0.4))];
  const [alone] = compareForecasts({ outcomes, baseline, candidates: [candidate] });
  const [among] = compareForecasts({ outcomes, baseline, candidates: Array(4).fill(candidate) });
  expect([alone.verdict, among.verdict]).toEqual(['better', 'inconclusive']);
  expect(among.pAdjusted).toBeCloseTo(4 * alone.p, 12);
});

test.each([
  ['four questions', alternating(4), {}, /Too few questions for a verdict: 4/],
  ['three clusters', alternating(60), { clusters: alternating(60).map((_, i) => i % 3) }, /Too few clusters/],
  ['one cluster', alternating(60), { clusters: Array(60).fill('all') }, /Too few clusters/],
  ['two events', [1, 1, ...Array(58).fill(0)], {}, /2 had a yes and 58 a no/],
])('the verdict is withheld with %s, unless the forecasts are identical', (_, outcomes, options, reason) => {
  expect(judge(outcomes, 0.6, 0.8, options)).toMatchObject({
    verdict: 'inconclusive',
    withheld: true,
    reasons: [expect.stringMatching(reason)],
  });
  expect(judge(outcomes, 0.6, 0.6, options)).toMatchObject({ verdict: 'equivalent', withheld: false, identical: true });
});

test('boldness is not called better until the absence of upsets is itself surprising', () => {
  expect(judge(alternating(20), 0.95, 0.99).verdict).toBe('equivalent');
  expect(judge(alternating(20), 0.9, 0.99)).toMatchObject({
    withheld: true,
    reasons: [expect.stringMatching(/upsets/)],
  });
  expect(judge(alternating(200), 0.95, 0.99).verdict).toBe('better');
});

test('a lead whose sign is in doubt is equivalent if even the cautious interval is within the margin', () => {
  const outcomes = alternating(50);
  const sure = (limit) => (i) => (i < 10 ? limit : 0.7);
  const clipped = judge(outcomes, sure(0.995), sure(0.98));
  expect(clipped.p).toBeLessThan(0.05);
  expect(clipped).toMatchObject({ verdict: 'equivalent', withheld: false, reasons: [expect.stringMatching(/upsets/)] });
  expect(judge(outcomes, sure(0.995), sure(0.98), { margin: 0.0001 })).toMatchObject({ withheld: true });
});

test("repeats tell the model's noise from the questions'", () => {
  const outcomes = alternating(40);
  const baseline = outcomes.map(() => [0.5, 0.5]);
  const against = (repeatsOf) =>
    compareForecasts({ outcomes, baseline, candidates: [outcomes.map((_, i) => repeatsOf(i))] })[0];
  const steady = against((i) => (i % 4 < 2 ? [0.7, 0.7] : [0.3, 0.3]));
  expect(steady.noise).toEqual({ modelShare: 0, floor: steady.standardError, moreRepeatsHelp: false });
  expect(against((i) => (i % 4 < 2 ? [0.7, 0.35] : [0.3, 0.65])).noise).toMatchObject({
    modelShare: 1,
    moreRepeatsHelp: true,
  });
});

test('bad input is an error', () => {
  const good = { outcomes: [0, 1], baseline: [0.5, 0.5], candidates: [[0.4, 0.6]] };
  expect(() => compareForecasts({ ...good, candidates: [[0.4]] })).toThrow(/1 forecasts but 2 outcomes/);
  expect(() => compareForecasts({ ...good, candidates: [[[0.4, 2], 0.6]] })).toThrow(/is 2/);
  expect(() => compareForecasts({ ...good, candidates: [[[], 0.6]] })).toThrow(/is undefined/);
  expect(() => compareForecasts({ ...good, clusters: ['a'] })).toThrow(/1 clusters/);
  expect(() => compareForecasts({ ...good, metric: 'breir' })).toThrow(/Did you mean "brier"/);
  expect(() => compareForecasts({ outcomes: [], baseline: [], candidates: [[]] })).toThrow(/no forecasts/);
});

// Smaller runs of bench/verdicts.mjs. With 4,000 studies, a rate of 5% is known to about 0.35%.
const STUDIES = 4000;
const { noisy, noisier, exact, extremized } = SIDES;

test('simulated: with no true difference, about 5% and at most 6% are called', () => {
  const { called } = simulate(compareForecasts, { sizes: equal(10, 3), repeats: 2, sides: [noisy, noisy] }, STUDIES);
  expect(called).toBeGreaterThan(0.035);
  expect(called).toBeLessThanOrEqual(0.06);
});

test('simulated: with 30 of 100 questions in one cluster, at most 6% are called', () => {
  const { called } = simulate(compareForecasts, { sizes: [30, ...equal(35, 2)], sides: [noisy, noisy] }, STUDIES / 2);
  expect(called).toBeLessThanOrEqual(0.06);
});

test('simulated: a planted effect is covered 94-96% of the time', () => {
  const { covered } = simulate(compareForecasts, { sizes: equal(30), sides: [noisy, noisier] }, STUDIES);
  expect(covered).toBeGreaterThanOrEqual(0.94);
  expect(covered).toBeLessThanOrEqual(0.96);
});

test.each(['rare', 'nearCertain'])(
  'simulated: on %s events the t test is often wrong, and the verdict is not',
  (chances) => {
    const result = simulate(
      compareForecasts,
      { sizes: equal(20), chances: CHANCES[chances], sides: [exact, extremized] },
      1000,
    );
    expect(result.plainWrongSign).toBeGreaterThan(0.3);
    expect(result.wrongSign).toBeLessThanOrEqual(0.05);
    expect(result.covered).toBeLessThan(0.75);
    expect(result.coveredByWidest).toBeGreaterThanOrEqual(0.95);
  },
);
