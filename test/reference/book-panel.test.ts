import { readFileSync } from 'node:fs';
import { aggregate, brierScore, calibrate, fitCalibration, scoreForecasts } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { reference } from '../support/workspace.ts';

const read = (name) => JSON.parse(readFileSync(reference(`book-panel/${name}.json`), 'utf8'));
const [expected, panel] = [read('expected'), read('panel')];

/** Holds a figure to its full-precision value, and to the digits that the book prints. */
function matches(actual, { value, printed = undefined }) {
  expect(actual).toBeCloseTo(value, 9);
  if (printed !== undefined) expect(Number(actual.toFixed(String(printed).split('.')[1]?.length ?? 0))).toBe(printed);
}

function matchesScores(probabilities, outcomes, want) {
  const { brier, logScore: log, ece, sharpness } = scoreForecasts(probabilities, outcomes);
  for (const [name, actual] of Object.entries({ brier, log, ece, sharpness })) matches(actual, want[name]);
}

function matchesBins(probabilities, outcomes, bins, { value }) {
  const close = (figure) => expect.closeTo(figure, 9);
  expect(scoreForecasts(probabilities, outcomes, { bins }).reliability).toMatchObject(
    value.map(({ bin, lo, hi, count, avg_predicted, avg_observed }) => ({
      bin,
      count,
      low: close(lo),
      high: close(hi),
      meanForecast: close(avg_predicted),
      observedRate: close(avg_observed),
    })),
  );
}

const under = (rule) => panel.map(({ members }) => aggregate(rule, members));
const probabilities = under('neyman');
const outcomes = panel.map(({ outcome }) => outcome);

test('the panel', () => {
  const want = expected.panel;
  expect(probabilities).toEqual(want.predictions.value);
  matchesScores(probabilities, outcomes, { ...want, ece: want.ece_10_bins });
  matchesBins(probabilities, outcomes, 4, want.reliability_4_bins);
});

test.each([
  ['panel', 'outcome'],
  ['panel_corrected', 'correctedOutcome'],
])('the four-way ablation: %s', (key, column) => {
  const labels = panel.map((question) => question[column]);
  const { ablation } = expected[key];
  matchesScores(probabilities, labels, ablation['Agents + Neyman']);
  matchesScores(under('mean'), labels, ablation['Simple mean']);
  matchesScores(under('single'), labels, ablation['Single agent']);
  matchesScores(
    fitCalibration('exponent', { probabilities, outcomes: labels }).outOfSample,
    labels,
    ablation['LOO transformed'],
  );
});

test('the fit sits on the boundary at 0.5, and at 3 once the outcomes are corrected', () => {
  const { fit: want, loo } = expected.panel;
  const fit = fitCalibration('exponent', { probabilities, outcomes });
  expect(fit).toMatchObject({ atBoundary: true, validation: 'leave-one-out' });
  matches(fit.fixed.exponent, want.exponent);
  matches(fit.brierBefore, want.brier_before);
  matches(fit.brierInSample, want.brier_after);
  matches(100 * (1 - fit.brierInSample / fit.brierBefore), want.improvement_pct);
  matches(fit.brierOutOfSample, loo.brier);
  matches(fit.spread[0].min, loo.min_exponent);
  matches(fit.spread[0].max, loo.max_exponent);

  const corrected = fitCalibration('exponent', { probabilities, outcomes: expected.panel_corrected.outcomes });
  expect(corrected).toMatchObject({
    fixed: { exponent: expected.panel_corrected.fit_exponent.value },
    atBoundary: true,
  });
});

test('a wider range finds the optimum, and leave-one-out shows it to be overfitted', () => {
  const want = expected.panel.widened_range;
  const grid = fitCalibration({ method: 'exponent', range: want.range, step: want.step }, { probabilities, outcomes });
  matches(grid.fixed.exponent, want.exponent);
  matches(grid.brierInSample, want.brier);
  matches(grid.brierOutOfSample, want.loo_brier);
  for (const [i, exponent] of want.loo_exponents.value.entries()) {
    expect(grid.outOfSample[i]).toBeCloseTo(calibrate({ method: 'exponent', exponent }, probabilities[i]), 9);
  }
  const exact = fitCalibration({ method: 'exponent', range: want.range }, { probabilities, outcomes });
  expect(exact).toMatchObject({
    fixed: { exponent: expect.closeTo(want.analytic_exponent.value, 7) },
    atBoundary: false,
  });
});

test('neyman, plain and weighted, and Platt', () => {
  const { neyman, weighted, platt } = expected.aggregation;
  for (const { probs, rho, weights, p, d, mean } of [...neyman, ...weighted]) {
    const result = aggregate({ rule: 'neyman', correlation: rho, weights }, probs);
    const centre = aggregate(weights ? { rule: 'weighted', weights } : 'mean', probs);
    matches(result, p);
    if (mean) matches(centre, mean);
    if (d) matches((result - 0.5) / (centre - 0.5), d);
  }
  for (const { agent_probs, aggregate: want } of expected.pipeline_traces)
    matches(aggregate('neyman', agent_probs), want);
  for (const { p, a, d, out } of platt)
    matches(calibrate({ method: 'platt', slope: a, intercept: Math.log(d) }, p), out);
});

test('the simulated fit, trained on 160 rows and tested on 80', () => {
  const want = expected.aggregation.simulated_fit;
  const training = { probabilities: want.forecasts.slice(0, 160), outcomes: want.outcomes.slice(0, 160) };
  const [held, labels] = [want.forecasts.slice(160), want.outcomes.slice(160)];
  const { fixed } = fitCalibration({ method: 'exponent', step: 0.05 }, training);
  const [before, after] = [held, held.map((p) => calibrate(fixed, p))].map((forecasts) =>
    brierScore(forecasts, labels),
  );
  matches(fixed.exponent, want.exponent);
  matches(before, want.test_brier_before);
  matches(after, want.test_brier_after);
  matches(100 * (1 - after / before), want.test_improvement_pct);
  matchesScores(held, labels, want.test_metrics);
  matchesBins(held, labels, 5, want.test_bins_5);
});
