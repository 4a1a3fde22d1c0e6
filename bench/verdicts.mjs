// How often verdicts and intervals are right, by seeded simulation: node bench/verdicts.mjs [studies a row]
import { twoSidedP } from '../build/scoring/distributions.js';
import { compareForecasts } from '../build/scoring/index.js';
import { mean, sum } from '../build/scoring/moments.js';
import { pairedTest } from '../build/scoring/paired-test.js';
import { percent, printTable } from './verdicts/table.mjs';
import { CHANCES, drawScores, equal, generator, isCalled, SCORES, SIDES, simulate } from './verdicts/worlds.mjs';

const studies = Number(process.argv[2] ?? 4000);
const { noisy, exact, extremized, timid } = SIDES;
const careless = { ...noisy, error: 2.6 };

/** Adds the p value of the usual cluster-robust test (CR1), which has no correction for unequal clusters. */
function withUncorrected(input) {
  const { outcomes, clusters, baseline, candidates } = input;
  const [test] = compareForecasts(input);
  const loss = (side, i) => mean(side[i].map((p) => (p - outcomes[i]) ** 2));
  const residuals = Array(test.clusters).fill(0);
  for (const [i, cluster] of clusters.entries())
    residuals[cluster] += loss(candidates[0], i) - loss(baseline, i) - test.difference;
  const error = Math.sqrt((sum(residuals.map((r) => r * r)) * test.clusters) / (test.clusters - 1)) / test.questions;
  return [{ ...test, uncorrectedP: twoSidedP(test.difference / error, test.clusters - 1) }];
}

const SHAPES = {
  '20 questions': { sizes: equal(20) },
  '50 questions, 3 repeats': { sizes: equal(50), repeats: 3 },
  '200 questions': { sizes: equal(200) },
  '20 questions, 10 equal clusters': { sizes: equal(10, 2) },
  '50 questions, 10 equal clusters': { sizes: equal(10, 5) },
  '200 questions, 40 equal clusters': { sizes: equal(40, 5) },
  '50 questions, 5 equal clusters': { sizes: equal(5, 10) },
  '30 questions, 3 equal clusters': { sizes: equal(3, 10) },
  '78 questions, clusters of 1 to 12': { sizes: equal(12).map((_, i) => i + 1) },
  '100 questions, 30 in one cluster': { sizes: [30, ...equal(35, 2)] },
  '100 questions, 60 in one cluster': { sizes: [60, ...equal(20, 2)] },
};

console.log(`${studies} simulated studies a row`);
printTable(Object.entries(SHAPES), (shape, seed) => {
  const [same, apart] = [noisy, careless].map((side) =>
    simulate(withUncorrected, { ...shape, sides: [noisy, side] }, studies, seed),
  );
  return {
    'False verdicts': percent(same.called),
    'Uncorrected, false': percent(same.uncorrected),
    Withheld: percent(same.withheld),
    'Effect found': percent(apart.called),
    'Uncorrected, found': percent(apart.uncorrected),
    'Effect covered': percent(apart.covered),
  };
});

const bySize = (name, sizes, chances, side) =>
  sizes.map((n) => [`${name}, ${n} questions`, { sizes: equal(n), chances, sides: [exact, side] }]);
printTable(
  [
    ...bySize('Extremized', [20, 200], CHANCES.ordinary, extremized),
    ...bySize('Extremized, 2-8%', [20, 50, 200], CHANCES.rare, extremized),
    ...bySize('Extremized, 2-8% or 92-98%', [20, 50], CHANCES.nearCertain, extremized),
    ...bySize('Timid, 2-8%', [200], CHANCES.rare, timid),
  ],
  (world, seed) => {
    const result = simulate(compareForecasts, world, studies, seed);
    return {
      'Wrong sign': percent(result.wrongSign),
      'By the t test alone': percent(result.plainWrongSign),
      Withheld: percent(result.withheld),
      '`interval` covers': percent(result.covered),
      'The wider covers': percent(result.coveredByWidest),
    };
  },
);

printTable(Object.entries(SHAPES), ({ sizes }, seed) => {
  const random = generator(seed);
  const falseVerdicts = (score) => {
    const test = () => pairedTest(drawScores(random, sizes, score), { metric: 'score', margin: 0 });
    return percent(Array.from({ length: studies }, test).filter(isCalled).length / studies);
  };
  return Object.fromEntries(Object.entries(SCORES).map(([name, score]) => [name, falseVerdicts(score)]));
});
