import { readFileSync } from 'node:fs';
import { calibrate, compareForecasts, fitCalibration, holm, scoreForecasts, wilsonInterval } from 'samefacts/scoring';
import { describe, expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { reference } from '../support/workspace.ts';

const table = reference('governors/forecasts.csv');
const expected = JSON.parse(readFileSync(reference('governors/expected.json'), 'utf8'));
const rows = readFileSync(table, 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => line.trim().split(','));

function sample(config) {
  const own = rows.filter((row) => row[1] === config);
  return {
    probabilities: own.map((row) => Number(row[2])),
    outcomes: own.map((row) => Number(row[3])),
    clusters: own.map((row) => row[4]),
  };
}

/** `closeTo(x, d)` allows half of 10^-d. */
const exact = (value) => expect.closeTo(value, 9);
const fitted = (value) => expect.closeTo(value, 5);

describe.each(Object.entries<never>(expected.configs))('%s', (name, want) => {
  const data = sample(name);
  const scores = scoreForecasts(data.probabilities, data.outcomes);

  test('scores', () => {
    expect(scores).toMatchObject({
      baseRate: exact(expected.base_rate),
      brier: exact(want.brier),
      logScore: exact(want.log_loss['1e-15']),
      auc: exact(want.auc),
      sharpness: exact(want.sharpness.mean_abs_from_half),
      skill: exact(1 - want.brier / want.corp.unc),
      ece: exact(want.ece.width_left_closed.ece),
      eceEqualMass: exact(want.ece.mass_quantile.ece),
    });
  });

  test.each([
    ['reliability', 'width_left_closed'],
    ['reliabilityEqualMass', 'mass_quantile'],
  ])('%s', (ours, theirs) => {
    expect(scores[ours]).toMatchObject(
      want.ece[theirs].bins.map(({ bin, n, mean_p, rate, wilson }) => ({
        bin,
        count: n,
        meanForecast: exact(mean_p),
        observedRate: exact(rate),
        interval: wilson.map(exact),
      })),
    );
  });

  test('the isotonic curve and its split', () => {
    expect(scores.corp).toEqual({
      miscalibration: exact(want.corp.mcb),
      discrimination: exact(want.corp.dsc),
      uncertainty: exact(want.corp.unc),
      curve: want.isotonic_blocks.map((block) => ({
        low: block.p_min,
        high: block.p_max,
        count: block.n,
        observedRate: exact(block.fitted),
      })),
    });
  });

  test('fits, in sample and by five folds of races', () => {
    expect(fitCalibration({ method: 'platt', folds: 5 }, data)).toMatchObject({
      fixed: { slope: fitted(want.platt.slope), intercept: fitted(want.platt.intercept) },
      validation: '5-fold',
      brierInSample: exact(want.platt.in_sample_brier),
      brierOutOfSample: exact(want.cv_brier.platt),
    });
    expect(fitCalibration({ method: 'exponent', range: [0.05, 20], folds: 5 }, data)).toMatchObject({
      fixed: { exponent: fitted(want.exponent.a) },
      atBoundary: want.exponent.at_bound,
      brierInSample: expect.closeTo(want.exponent.in_sample_brier, 10),
      brierOutOfSample: expect.closeTo(want.cv_brier.exponent, 8),
    });
    expect(fitCalibration({ method: 'isotonic', folds: 5 }, data)).toMatchObject({
      brierInSample: exact(want.corp.isotonic_brier),
      brierOutOfSample: exact(want.cv_brier.isotonic),
    });
  });

  test('the fixed exponent sqrt(3)', () => {
    const stretched = data.probabilities.map((p) => calibrate({ method: 'exponent', exponent: Math.sqrt(3) }, p));
    expect(scoreForecasts(stretched, data.outcomes).brier).toEqual(exact(want.exponent.brier_at_sqrt3));
  });
});

test("the base rate's Wilson interval", () => {
  expect(wilsonInterval(Math.round(expected.base_rate * expected.n), expected.n)).toEqual(
    expected.base_rate_wilson.map(exact),
  );
});

// The races differ in size, so these are from R's clubSandwich 0.5.8 (CR2, Satterthwaite), in the order of `pairs`.
const BY_RACE = [
  { se: 0.00209473848724141, p: 0.94785436268559, interval: [-0.00404830320202014, 0.00432339317240254] },
  { se: 0.00405233749711101, p: 0.333667584583662, interval: [-0.0120455129447664, 0.00414979703742508] },
  { se: 0.00352888448253395, p: 0.251347140305312, interval: [-0.0111370586964001, 0.0029662528186765] },
];

test('paired tests, by row and by race, with Holm over all three pairs', () => {
  const both = expected.pairs.map((pair, at) => {
    const { probabilities: baseline, outcomes, clusters } = sample(pair.b);
    const input = { outcomes, baseline, candidates: [sample(pair.a).probabilities] };
    const [[plain], [clustered]] = [compareForecasts(input), compareForecasts({ ...input, clusters })];
    expect(plain).toMatchObject({
      difference: exact(pair.mean_diff),
      standardError: exact(pair.se),
      interval: pair.ci95.map(exact),
    });
    expect(plain.p / pair.p).toEqual(exact(1));
    expect(clustered).toMatchObject({
      clusters: expected.clusters,
      standardError: exact(BY_RACE[at].se),
      degreesOfFreedom: exact(63.1176209578523),
      interval: BY_RACE[at].interval.map(exact),
      p: exact(BY_RACE[at].p),
    });
    return [plain.p, pair.cluster.p];
  });
  expect(holm(both.map(([p]) => p))).toEqual(expected.pairs.map((pair) => exact(pair.p_holm)));
  expect(holm(both.map(([, p]) => p))).toEqual(expected.pairs.map((pair) => exact(pair.cluster.p_holm)));
});

test('score: deluxe against lite has p = 0.25, where ignoring the races gives 7e-10', async () => {
  const report = await score(table, { baseline: 'lite' });
  const deluxe = report.comparisons.find(({ candidate }) => candidate === 'deluxe');
  expect(deluxe).toMatchObject({
    p: exact(BY_RACE[2].p),
    clusters: 72,
    verdict: 'inconclusive',
    withheld: false,
  });
  expect(deluxe.p.toFixed(2)).toBe('0.25');
  for (const { name, brier } of report.configs) expect(brier).toEqual(exact(expected.configs[name].brier));
});
