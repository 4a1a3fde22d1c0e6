import { expect, test } from 'vitest';
import { generator } from '../../bench/verdicts/worlds.mjs';
import { compare, runOf } from '../support/runs.ts';

const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** The baseline shrinks the real log-odds by `shrink`, and the candidate is the baseline with a fitted calibration. */
function simulate(method, count, shrink, studies) {
  const { uniform, normal } = generator(7);
  const contrasts = Array.from({ length: studies }, () => {
    const real = Array.from({ length: count }, () => 1.5 * normal());
    const questions = real.map((x, i) => ({
      id: `q${i}`,
      text: `Question ${i}?`,
      outcome: Number(uniform() < sigmoid(x)),
    }));
    const said = (i) => Math.abs(1 - (i % 2) - sigmoid(real[i] / shrink));
    const runs = [runOf('raw', said, { count }), runOf('fit', said, { count, factors: { calibration: { method } } })];
    return compare(runs, { questions }).comparisons[0];
  });
  const truth = contrasts.reduce((total, { difference }) => total + difference, 0) / studies;
  const share = (holds) => contrasts.filter(holds).length / studies;
  const covers = ([low, high]) => low <= truth && truth <= high;
  return {
    truth,
    plainWorse: share(({ p, difference }) => p < 0.05 && difference > 0),
    worse: share(({ verdict }) => verdict === 'worse'),
    better: share(({ verdict }) => verdict === 'better'),
    covered: share(({ interval }) => covers(interval)),
    coveredByWidest: share(({ interval, cautiousInterval }) => covers(cautiousInterval ?? interval)),
  };
}

test('simulated: the t test often calls a helpful fitted calibration worse, and the verdict does not', {
  tags: ['slow'],
}, () => {
  const result = simulate('exponent', 50, 1.6, 600);
  expect(result.truth).toBeLessThan(0);
  expect(result.plainWorse).toBeGreaterThan(0.1);
  expect(result.worse).toBeLessThanOrEqual(0.05);
  expect(result.covered).toBeLessThan(0.85);
  expect(result.coveredByWidest).toBeGreaterThan(0.9);
});

test('simulated: a fitted calibration that helps a great deal is still called better', () => {
  expect(simulate('exponent', 600, 3, 10).better).toBeGreaterThanOrEqual(0.9);
});

test('a candidate that only the correction holds back says so', () => {
  const candidates = ['b', 'c', 'd', 'e'].map((name) => runOf(name, (i) => (i < 29 ? 0.6 : 0.4)));
  const [contrast] = compare([runOf('a', 0.5), ...candidates]).comparisons;
  expect(contrast).toMatchObject({
    verdict: 'inconclusive',
    notes: expect.arrayContaining([expect.stringMatching(/corrected/)]),
  });
});
