import { expect, test } from 'vitest';
import { generator } from '../../bench/verdicts/worlds.mjs';
import { clusteredMean } from '../../src/scoring/clustered-mean.ts';
import { kappa } from '../../src/scoring/kappa.ts';
import { predictionPowered } from '../../src/scoring/prediction-powered.ts';

/** People find the sides equal, but the judge marks down a fifth of the candidate's right answers. */
function study(seed, { questions = 240, labelled = (at) => at < 80, cluster = (_) => undefined } = {}) {
  const { uniform } = generator(seed);
  return Array.from({ length: questions }, (_, at) => {
    const rating = (harshness) => {
      const label = Number(uniform() < 0.6);
      return { score: uniform() < harshness ? 0 : label, label: labelled(at) ? label : undefined };
    };
    return { baseline: rating(0), candidate: rating(0.2), cluster: cluster(at) };
  });
}

test('with every answer labelled, it is the paired t test of the labels', () => {
  const pairs = study(1, { labelled: () => true, cluster: (at) => Math.floor(at / 4) });
  const gaps = pairs.map(({ baseline, candidate }) => candidate.label - baseline.label);
  const plain = clusteredMean(Array.from({ length: 60 }, (_, at) => gaps.slice(4 * at, 4 * at + 4)));
  const { corrected, weight } = predictionPowered(pairs);
  expect(weight).toBe(0);
  expect([corrected.difference, ...corrected.interval]).toEqual(
    [plain.mean, ...plain.interval].map((x) => expect.closeTo(x, 12)),
  );
});

test.each([
  ['the same questions on both sides', () => ({})],
  ['each answer by its own lot', ({ uniform }) => ({ labelled: () => uniform() < 1 / 3 })],
])('labels on %s remove the bias, and the judge narrows the interval', (_, options) => {
  const results = Array.from({ length: 200 }, (_, seed) =>
    predictionPowered(study(seed * 7919, options(generator(-seed - 1)))),
  );
  const share = (test) => results.filter(test).length / results.length;
  expect(share(({ corrected: { interval } }) => interval[0] <= 0 && interval[1] >= 0)).toBeGreaterThanOrEqual(0.92);
  expect(
    share(({ corrected, labelsAlone }) => corrected.standardError < 0.9 * labelsAlone.standardError),
  ).toBeGreaterThan(0.9);
});

test('labels that never differ do not give an interval of no width', () => {
  const tie = (label) => ({ baseline: { score: 1, label }, candidate: { score: 1, label } });
  const { corrected } = predictionPowered(Array.from({ length: 300 }, (_, at) => tie(at < 30 ? 1 : undefined)));
  // The rule of three gives 3 in 30.
  expect(corrected.interval[1]).toBeCloseTo(0.096, 3);
});

test("kappa is Cohen's on 0 and 1, and gives credit for a near miss on a finer scale", () => {
  const times = (count, pair) => Array(count).fill(pair);
  // Agreement 0.7, and 0.5 by chance.
  expect(kappa([...times(20, [1, 1]), ...times(5, [1, 0]), ...times(10, [0, 1]), ...times(15, [0, 0])])).toBeCloseTo(
    0.4,
    12,
  );
  expect(
    kappa([
      [0.9, 1],
      [0.1, 0],
    ]),
  ).toBeCloseTo(1 - 0.01 / 0.41, 12);
  expect([kappa([]), kappa(times(3, [0.1, 0.1]))]).toEqual([null, null]);
});
