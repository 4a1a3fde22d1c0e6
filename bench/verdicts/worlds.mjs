// Simulated studies whose truth is known. Each question has a real chance, and each side forecasts it imperfectly.

const sigmoid = (x) => 1 / (1 + Math.exp(-x));
const logit = (p) => Math.log(p / (1 - p));

/** A Weyl sequence through MurmurHash3's finaliser: seeded, and quick enough for a hundred million draws. */
export function generator(seed) {
  let state = seed;
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    let x = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
    return (((x ^ (x >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** How the real chances are drawn. */
export const CHANCES = {
  ordinary: ({ normal }) => sigmoid(1.2 * normal()),
  rare: ({ uniform }) => 0.02 + 0.06 * uniform(),
  nearCertain: (random) => (random.uniform() < 0.5 ? CHANCES.rare(random) : 1 - CHANCES.rare(random)),
};

/** A side stretches the real log-odds, adds a lasting `error`, and adds fresh `noise` on every repeat. */
export const SIDES = {
  noisy: { stretch: 1, error: 0.5, noise: 0.4 },
  noisier: { stretch: 1, error: 0.9, noise: 0.4 },
  exact: { stretch: 1, error: 0, noise: 0 },
  extremized: { stretch: Math.sqrt(3), error: 0, noise: 0 },
  timid: { stretch: 0.7, error: 0, noise: 0 },
};

export const equal = (clusters, size = 1) => Array(clusters).fill(size);

/** The chance that a question shares its cluster's chance and outcome, and the share of error that a cluster shares. */
const SHARED = 0.5;

export function drawStudy(random, { sizes, repeats = 1, chances = CHANCES.ordinary, sides }) {
  const study = { outcomes: [], clusters: [], forecasts: [[], []], expected: 0 };
  for (const [cluster, size] of sizes.entries()) {
    const common = { chance: chances(random), luck: random.uniform() };
    const commonErrors = sides.map(() => random.normal());
    for (let i = 0; i < size; i++) {
      const { chance, luck } = random.uniform() < SHARED ? common : { chance: chances(random), luck: random.uniform() };
      study.outcomes.push(Number(luck < chance));
      study.clusters.push(cluster);
      for (const [side, { stretch, error, noise }] of sides.entries()) {
        const lasting = error * (Math.sqrt(SHARED) * commonErrors[side] + Math.sqrt(1 - SHARED) * random.normal());
        const forecasts = Array.from({ length: repeats }, () =>
          sigmoid(stretch * logit(chance) + lasting + noise * random.normal()),
        );
        study.forecasts[side].push(forecasts);
        for (const p of forecasts) study.expected += ((side === 0 ? -1 : 1) * (p - chance) ** 2) / repeats;
      }
    }
  }
  return study;
}

/** Draws `studies` studies of one world, and gives the share of them with each result. */
export function simulate(compareForecasts, world, studies, seed = 1) {
  const random = generator(seed);
  let expected = 0;
  const tests = Array.from({ length: studies }, () => {
    const { outcomes, clusters, forecasts, ...study } = drawStudy(random, world);
    expected += study.expected / outcomes.length;
    return compareForecasts({ outcomes, clusters, baseline: forecasts[0], candidates: [forecasts[1]] })[0];
  });
  // The expected Brier difference is the mean of (q - chance)^2 - (p - chance)^2, here over every question drawn.
  const truth = world.sides[0] === world.sides[1] ? 0 : expected / studies;
  const share = (holds) => tests.filter(holds).length / studies;
  const covers = ([low, high]) => low <= truth && truth <= high;
  return {
    truth,
    called: share(isCalled),
    withheld: share((test) => test.withheld),
    uncorrected: share((test) => test.uncorrectedP < 0.05),
    wrongSign: share((test) => isCalled(test) && test.difference * truth < 0),
    plainWrongSign: share((test) => test.p < 0.05 && test.difference * truth < 0),
    covered: share((test) => covers(test.interval)),
    coveredByWidest: share((test) => covers(test.cautiousInterval ?? test.interval)),
  };
}

/** Plain scores, with no probabilities behind them. Each takes a question's difficulty and a side's luck, both normal. */
export const SCORES = {
  // Right 95% and 99% of the time.
  nearCeiling: (difficulty, luck) => Number(difficulty + luck < 1.645 * Math.SQRT2),
  atCeiling: (difficulty, luck) => Number(difficulty + luck < 2.326 * Math.SQRT2),
  heavyTailed: (difficulty, luck) => 1000 * Math.exp(1.5 * difficulty + luck),
};

/** Two equally good sides. A cluster shares half the variance of its difficulty, and of each side's luck. */
export function drawScores({ normal }, sizes, score) {
  return sizes.flatMap((size, cluster) => {
    const common = [normal(), normal(), normal()];
    return Array.from({ length: size }, () => {
      const [difficulty, ...luck] = common.map(
        (shared) => Math.sqrt(SHARED) * shared + Math.sqrt(1 - SHARED) * normal(),
      );
      return { cluster, baseline: [score(difficulty, luck[0])], candidate: [score(difficulty, luck[1])] };
    });
  });
}

export const isCalled = ({ verdict }) => verdict === 'better' || verdict === 'worse';
