import { brierScore, calibrate, fitCalibration } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { generator } from '../../bench/verdicts/worlds.mjs';
import { validate } from '../../src/domain/validate.ts';
import { calibrationSchema } from '../../src/scoring/calibration/spec.ts';

/** Forecasts that an exponent of 2 would make exactly right. */
function timid(size) {
  const { uniform } = generator(size);
  const probabilities = Array.from({ length: size }, () => 0.1 + 0.8 * uniform());
  const outcomes = probabilities.map((p) => Number(uniform() < p ** 2 / (p ** 2 + (1 - p) ** 2)));
  return { probabilities, outcomes, clusters: probabilities.map((_, i) => `c${i % 8}`) };
}

test('the fits recover a planted distortion', () => {
  const data = timid(4000);
  expect(fitCalibration('exponent', data).fixed.exponent).toBeCloseTo(2, 0);
  expect(fitCalibration('platt', data).fixed).toMatchObject({
    slope: expect.closeTo(2, 0),
    intercept: expect.closeTo(0, 0),
  });
  expect(calibrate(fitCalibration('isotonic', data).fixed, 0.75)).toBeCloseTo(0.9, 1);
});

test.each(['exponent', 'platt', 'isotonic'])('%s: each cluster is scored by a fit to the others alone', (method) => {
  const data = timid(120);
  const fit = fitCalibration(method, data);
  expect(fit.validation).toBe('leave-one-out');
  for (const held of new Set(data.clusters)) {
    const others = (values) => values.filter((_, i) => data.clusters[i] !== held);
    const { fixed } = fitCalibration(method, {
      probabilities: others(data.probabilities),
      outcomes: others(data.outcomes),
    });
    for (const [i, p] of data.probabilities.entries()) {
      if (data.clusters[i] === held) expect(fit.outOfSample[i]).toBeCloseTo(calibrate(fixed, p), 7);
    }
  }
  expect(fit.brierOutOfSample).toBeGreaterThan(fit.brierInSample);
  expect(fit.spread[0].max).toBeGreaterThanOrEqual(fit.spread[0].min);
});

test.each(['exponent', 'platt', 'isotonic'])(
  '%s: an exported fit is a valid calibration, and gives the in-sample score',
  (method) => {
    const data = timid(120);
    const { fixed, brierInSample } = fitCalibration(method, data);
    const pasted = validate(calibrationSchema, JSON.parse(JSON.stringify(fixed)), 'here');
    expect(
      brierScore(
        data.probabilities.map((p) => calibrate(pasted, p)),
        data.outcomes,
      ),
    ).toBe(brierInSample);
  },
);

test('data that cannot determine a fit give a flagged or neutral one, never NaN', () => {
  const separable = { probabilities: [0.1, 0.2, 0.8, 0.9], outcomes: [0, 0, 1, 1] };
  expect(fitCalibration('exponent', separable)).toMatchObject({ fixed: { exponent: 3 }, atBoundary: true });
  const platt = fitCalibration('platt', separable);
  expect(platt.atBoundary).toBe(true);
  expect(calibrate(platt.fixed, 0.85)).toBeCloseTo(0.75, 1);
  const even = { probabilities: [0.5, 0.5, 0.5, 0.5], outcomes: [0, 1, 1, 0] };
  expect(fitCalibration('exponent', even)).toMatchObject({ fixed: { exponent: 1 }, atBoundary: false });
  expect(fitCalibration('platt', even).brierInSample).toBeCloseTo(0.25, 9);
});

test('an isotonic calibration joins its points, and is level beyond them', () => {
  const fixed = {
    method: 'isotonic',
    points: [
      [0.2, 0.1],
      [0.6, 0.5],
    ],
  };
  expect([0, 0.3, 1].map((p) => calibrate(fixed, p))).toEqual([0.1, expect.closeTo(0.2, 12), 0.5]);
});

test.each([
  ['plat', /Did you mean "platt"/],
  [{ method: 'platt', slope: 2 }, /both slope and intercept/],
  [{ method: 'exponent', exponent: 2, folds: 5 }, /not fitted/],
  [{ method: 'exponent', range: [3, 1] }, /lower end first/],
  [
    {
      method: 'isotonic',
      points: [
        [0.2, 0.5],
        [0.6, 0.1],
      ],
    },
    /rising order/,
  ],
  [{ method: 'exponent', folds: 1 }, /folds/],
])('%j is refused', (spec, message) => {
  expect(() => validate(calibrationSchema, spec, 'here')).toThrow(message);
});

test('nothing is applied unfitted, and nothing is fitted to one cluster', () => {
  expect(() => calibrate({ method: 'platt' }, 0.5)).toThrow(/Fit it first/);
  expect(() => fitCalibration('platt', { probabilities: [0.2, 0.8], outcomes: [0, 1], clusters: ['a', 'a'] })).toThrow(
    /two clusters/,
  );
});
