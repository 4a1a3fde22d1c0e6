import {
  brierScore,
  expectedCalibrationError,
  holm,
  logScore,
  scoreForecasts,
  sharpness,
  wilsonInterval,
} from 'samefacts/scoring';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/domain/errors.ts';

const close = (value) => expect.closeTo(value, 12);

test('every score of a sample small enough to work on paper', () => {
  expect(scoreForecasts([0.1, 0.4, 0.35, 0.8], [0, 0, 1, 1], { bins: 2 })).toMatchObject({
    baseRate: 0.5,
    brier: close((0.01 + 0.16 + 0.4225 + 0.04) / 4),
    logScore: close(-Math.log(0.9 * 0.6 * 0.35 * 0.8) / 4),
    ece: close((Math.abs(0.85 - 1) + 0.2) / 4),
    eceEqualMass: close((Math.abs(0.45 - 1) + Math.abs(1.2 - 1)) / 4),
    sharpness: close((0.4 + 0.1 + 0.15 + 0.3) / 4),
    auc: 0.75,
    skill: close(1 - 0.158125 / 0.25),
    corp: {
      miscalibration: close(0.158125 - 0.125),
      discrimination: 0.125,
      uncertainty: 0.25,
      curve: [
        { low: 0.1, high: 0.1, count: 1, observedRate: 0 },
        { low: 0.35, high: 0.4, count: 2, observedRate: 0.5 },
        { low: 0.8, high: 0.8, count: 1, observedRate: 1 },
      ],
    },
  });
});

test('a forecast on a bin edge goes in the bin above, and 1 in the last', () => {
  const { reliability } = scoreForecasts([0, 0.29, 0.57, 1], [0, 0, 1, 1], { bins: 100 });
  expect(reliability.map(({ bin }) => bin)).toEqual([0, 29, 57, 99]);
});

test('equal forecasts share an equal-mass bin and count half in the AUC', () => {
  expect(scoreForecasts([0.5, 0.5, 0.5, 0.5], [0, 0, 1, 1])).toMatchObject({ eceEqualMass: 0, auc: 0.5 });
});

test('certain and wrong has a finite log score; one outcome leaves AUC and skill undefined', () => {
  expect(scoreForecasts([0], [1])).toMatchObject({ brier: 1, logScore: close(12 * Math.LN10), auc: null, skill: null });
});

test('a weight counts as that many rows', () => {
  expect(scoreForecasts([0.7, 0.2, 0.7], [1, 0, 0], { weights: [2, 1, 1] })).toEqual(
    scoreForecasts([0.7, 0.7, 0.2, 0.7], [1, 1, 0, 0]),
  );
});

describe.each([brierScore, logScore, expectedCalibrationError, scoreForecasts])('$name refuses', (scorer) => {
  test.each([
    [[], [], /no forecasts/],
    [[0.5, 0.5], [1], /2 forecasts but 1 outcomes/],
    [[0.5, 1.2], [1, 0], /probabilities\[1\] is 1.2/],
    [[Number.NaN], [1], /is NaN/],
    [[null], [1], /is null/],
    [['0.5'], [1], /a number/],
    [[0.5], [0.5], /outcomes\[0\] is 0.5/],
    [[0.5], [undefined], /outcomes\[0\]/],
  ])('%j against %j', (probabilities, outcomes, message) => {
    expect(() => scorer(probabilities, outcomes)).toThrow(InputError);
    expect(() => scorer(probabilities, outcomes)).toThrow(message);
  });
});

test('the other functions refuse bad input too', () => {
  expect(() => sharpness([])).toThrow(InputError);
  expect(() => scoreForecasts([0.5], [1], { bins: 0 })).toThrow(/bins is 0/);
  expect(() => scoreForecasts([0.5], [1], { weights: [0] })).toThrow(/weights\[0\]/);
  expect(() => wilsonInterval(3, 2)).toThrow(InputError);
  expect(() => holm([Number.NaN])).toThrow(InputError);
});

test("Holm's correction keeps the order given and never falls", () => {
  expect(holm([0.01, 0.04, 0.03, 0.9])).toEqual([0.04, 0.09, 0.09, 0.9].map(close));
});
