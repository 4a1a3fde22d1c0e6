// What looking 20 times costs, by seeded simulation: node bench/sequential.mjs [studies a row]
import { pairedTest } from '../build/scoring/paired-test.js';
import { scoreForecastPair } from '../build/scoring/pairs.js';
import { percent, printTable } from './verdicts/table.mjs';
import { CHANCES, drawScores, drawStudy, equal, generator, isCalled, SCORES, SIDES } from './verdicts/worlds.mjs';

const studies = Number(process.argv[2] ?? 2000);
const LOOKS = 20;
const { noisy, exact, extremized } = SIDES;

function forecasts(world) {
  return (random, sizes) => {
    const { outcomes, clusters, forecasts } = drawStudy(random, { ...world, sizes });
    return outcomes.map((outcome, i) =>
      scoreForecastPair(
        { outcome, cluster: clusters[i], baseline: forecasts[0][i], candidate: forecasts[1][i] },
        'brier',
      ),
    );
  };
}
const scores = (score) => (random, sizes) => drawScores(random, sizes, score);
const inAnyOrder = (draw) => (random, sizes) =>
  draw(random, sizes)
    .map((pair) => [random.uniform(), pair])
    .sort(([a], [b]) => a - b)
    .map(([, pair]) => pair);

const test = (pairs, sequential) => pairedTest(pairs, { metric: 'score', margin: 0, sequential });

/** The number of questions at the first of 20 even looks that satisfies `stops`, or Infinity. */
function firstStop(pairs, sequential, stops = isCalled) {
  for (let look = 1; look <= LOOKS; look++) {
    const seen = Math.round((pairs.length * look) / LOOKS);
    if (stops(test(pairs.slice(0, seen), sequential))) return seen;
  }
  return Infinity;
}

const even = forecasts({ sides: [noisy, noisy] });
const rare = forecasts({ chances: CHANCES.nearCertain, sides: [exact, extremized] });
console.log(`${studies} simulated studies a row`);
printTable(
  Object.entries({
    '100 questions': [even, equal(100)],
    '400 questions': [even, equal(400)],
    '300 questions, 60 clusters that fill in any order': [inAnyOrder(even), equal(60, 5)],
    '200 questions, 60 in one cluster': [inAnyOrder(even), [60, ...equal(70, 2)]],
    '400 scores of 0 or 1, 95% right': [scores(SCORES.nearCeiling), equal(400)],
    '200 heavy-tailed scores': [scores(SCORES.heavyTailed), equal(200)],
    '200 near-certain questions, extremized: called better': [rare, equal(200), ({ verdict }) => verdict === 'better'],
  }),
  ([draw, sizes, stops], seed) => {
    const random = generator(seed);
    const ever = [0, 0];
    for (let study = 0; study < studies; study++) {
      const pairs = draw(random, sizes);
      for (const sequential of [0, 1]) ever[sequential] += firstStop(pairs, sequential === 1, stops) < Infinity;
    }
    return { Sequential: percent(ever[1] / studies), 'A t test at every look': percent(ever[0] / studies) };
  },
);

// A single look finds each of these effects about four times in five. The sequence looks every tenth of that size.
printTable(Object.entries({ Large: [2.6, 91], Moderate: [1.3, 315], Small: [0.85, 1347] }), ([error, size], seed) => {
  const [random, count] = [generator(seed), Math.ceil(studies / 4)];
  const draw = forecasts({ sides: [noisy, { ...noisy, error }] });
  const results = Array.from({ length: count }, () => {
    const pairs = draw(random, equal(2 * size));
    return { once: isCalled(test(pairs.slice(0, size), false)), stop: firstStop(pairs, true) };
  });
  const stops = results.map(({ stop }) => stop).sort((a, b) => a - b);
  return {
    Questions: size,
    'Found by one look': percent(results.filter(({ once }) => once).length / count),
    'By the sequence, within twice as many': percent(stops.filter(Number.isFinite).length / count),
    'Its median stop': stops[count >> 1],
  };
});
