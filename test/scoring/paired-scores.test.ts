import { expect, test } from 'vitest';
import { drawScores, equal, generator, isCalled, SCORES } from '../../bench/verdicts/worlds.mjs';
import { correctTogether, pairedTest } from '../../src/scoring/paired-test.ts';

const ACCURACY = { metric: 'exact', margin: 0.02, higherIsBetter: true };
const pair = (baseline, candidate, more = {}) => ({ baseline: [baseline], candidate: [candidate], ...more });
const zeroOrOne = ({ ties, wins = 0, losses = 0 }) => [
  ...Array(ties).fill(pair(1, 1)),
  ...Array(wins).fill(pair(0, 1)),
  ...Array(losses).fill(pair(1, 0)),
];

// R's clubSandwich 0.5.8: coef_test(lm(d ~ 1), vcov = "CR2", cluster = g, test = "Satterthwaite"), and conf_int.
test.each([
  [
    '1 to 12',
    equal(12).map((_, i) => i + 1),
    [0.138422525699902, 8.37343500643471, 0.0564278294879247, 0.622948948976448],
  ],
  ['30 and pairs', [30, ...equal(35, 2)], [0.273437521352857, 9.2702702702703, 0.954743312886197, 0.631763280580363]],
  ['60 and pairs', [60, ...equal(20, 2)], [0.379594430440652, 2.61262241566923, 0.527519826553875, 1.04048172537852]],
  ['5 each', equal(10, 5), [0.246931139514889, 9, 0.333713771493837, 0.810823857036318]],
])('clusters of %s agree with clubSandwich', (_, sizes, expected) => {
  const clusters = sizes.flatMap((size, g) => Array(size).fill(g + 1));
  const pairs = clusters.map((cluster, i) => pair(0, Math.sin(i + 1) + Math.cos(3 * cluster) + 0.3, { cluster }));
  const { standardError, degreesOfFreedom, p, interval } = pairedTest(pairs, ACCURACY);
  expect([standardError, degreesOfFreedom, p, interval[1]]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
});

test('the direction of a metric decides the verdict, and leaves the difference alone', () => {
  const pairs = zeroOrOne({ ties: 80, wins: 18, losses: 2 });
  const tests = [ACCURACY, { ...ACCURACY, higherIsBetter: false }].map((criterion) => pairedTest(pairs, criterion));
  expect(correctTogether(tests)).toMatchObject([
    { difference: 0.16, verdict: 'better' },
    { difference: 0.16, verdict: 'worse' },
  ]);
});

test.each([false, true])('the scale of the scores changes no p value (sequential: %s)', (sequential) => {
  const pairs = drawScores(generator(1), equal(30, 2), SCORES.heavyTailed);
  const scaled = pairs.map(({ baseline, candidate, cluster }) =>
    pair(baseline[0] / 1e6 - 3, candidate[0] / 1e6 - 3, { cluster }),
  );
  const [from, to] = [pairs, scaled].map((sample) => pairedTest(sample, { ...ACCURACY, sequential }));
  expect(to.p).toBeCloseTo(from.p, 8);
  expect(to.interval[1] * 1e6).toBeCloseTo(from.interval[1], 4);
});

test('four wins among ties are no verdict, although the t test calls them one', () => {
  const result = pairedTest(zeroOrOne({ ties: 96, wins: 4 }), ACCURACY);
  expect(result.p).toBeLessThan(0.05);
  expect(result).toMatchObject({ withheld: true, reasons: [expect.stringMatching(/differ on 4 of 100 questions/)] });
});

test('scores that always tie are equivalent only if they are many, or the answers are the same', () => {
  expect(pairedTest(zeroOrOne({ ties: 20 }), ACCURACY)).toMatchObject({ verdict: 'inconclusive', identical: false });
  expect(pairedTest(zeroOrOne({ ties: 200 }), ACCURACY)).toMatchObject({ verdict: 'equivalent', identical: false });
  const same = Array(20).fill(pair(1, 1, { same: true }));
  expect(pairedTest(same, ACCURACY)).toMatchObject({ verdict: 'equivalent', identical: true });
});

test('simulated: 0-or-1 scores near the ceiling, with 30 of 100 in one cluster, give at most 6% false verdicts', () => {
  const random = generator(2);
  const draw = () => pairedTest(drawScores(random, [30, ...equal(35, 2)], SCORES.nearCeiling), ACCURACY);
  expect(Array.from({ length: 1000 }, draw).filter(isCalled).length).toBeLessThanOrEqual(60);
});
