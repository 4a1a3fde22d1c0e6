import { compareForecasts } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { drawScores, drawStudy, equal, generator, isCalled, SCORES, SIDES } from '../../bench/verdicts/worlds.mjs';
import { confidenceSequence } from '../../src/scoring/confidence-sequence.ts';
import { pairedTest } from '../../src/scoring/paired-test.ts';
import { ANY_LOOK } from '../../src/scoring/thresholds.ts';

/** The sum of f over an even grid, times the step. */
function integrate(f, from, to, steps = 400) {
  const step = (to - from) / steps;
  return step * Array.from({ length: steps }, (_, i) => f(from + (i + 0.5) * step)).reduce((a, b) => a + b);
}

test('1 / p is the likelihood ratio that numerical integration gives', () => {
  const values = Array.from({ length: 25 }, (_, i) => Math.sin(i) + 0.6);
  // Normal values with mean effect * sigma, and a flat prior on log sigma.
  const likelihood = (effect) =>
    integrate(
      (log) => Math.exp(values.reduce((sum, x) => sum - log - (x / Math.exp(log) - effect) ** 2 / 2, 0)),
      -3,
      3,
    );
  const prior = (effect) => (6 / Math.sqrt(2 * Math.PI)) * Math.exp(-18 * effect ** 2);
  const ratio = integrate((effect) => prior(effect) * likelihood(effect), -2, 2) / likelihood(0);
  const pairs = values.map((value) => ({ baseline: [0], candidate: [value] }));
  expect(pairedTest(pairs, { metric: 'score', margin: 0, sequential: true }).p * ratio).toBeCloseTo(1, 8);
});

test('the interval ends where p is 0.05, and there is none on a handful', () => {
  for (const degrees of [20, 30.5, 5000]) expect(ANY_LOOK.p(ANY_LOOK.critical(degrees), degrees)).toBeCloseTo(0.05, 10);
  const outcomes = [0, 1, 0, 1, 0, 1];
  const input = { outcomes, baseline: outcomes.map(() => 0.5), candidates: [outcomes], sequential: true };
  expect(compareForecasts(input)[0]).toMatchObject({ sequential: true, interval: null, verdict: 'inconclusive' });
});

test('the last point of the sequence is the interval, and a long study has at most 100 points', () => {
  const pairs = drawScores(generator(3), equal(150, 2), SCORES.heavyTailed);
  const points = confidenceSequence(
    pairs,
    pairs.map((_, i) => i + 1),
  );
  const { difference, interval } = pairedTest(pairs, { metric: 'score', margin: 0, sequential: true });
  expect(points).toHaveLength(100);
  expect(points[0].interval).toBeNull();
  expect(points.at(-1)).toEqual({ questions: 300, difference, interval });
});

// A smaller run of bench/sequential.mjs.
test('simulated: over 20 looks with no difference, the t test gives false verdicts and the sequence does not', () => {
  const random = generator(4);
  const studies = Array.from({ length: 150 }, () =>
    drawStudy(random, { sizes: equal(80), sides: [SIDES.noisy, SIDES.noisy] }),
  );
  const everCalled = (sequential) =>
    studies.filter(({ outcomes, forecasts }) =>
      equal(20).some((_, look) => {
        const [seen, baseline, candidate] = [outcomes, ...forecasts].map((all) => all.slice(0, 4 * (look + 1)));
        return isCalled(compareForecasts({ outcomes: seen, baseline, candidates: [candidate], sequential })[0]);
      }),
    ).length / studies.length;
  expect(everCalled(false)).toBeGreaterThan(0.12);
  expect(everCalled(true)).toBeLessThanOrEqual(0.05);
});
