// How often verdicts and intervals are right, by seeded simulation: node bench/verdicts.mjs [studies a row]
import { compareForecasts } from '../dist/scoring/index.js';
import { CHANCES, equal, SIDES, simulate } from './verdicts/worlds.mjs';

const studies = Number(process.argv[2] ?? 10_000);
const { noisy, noisier, exact, extremized, timid } = SIDES;

const ordinary = [20, 50, 200].flatMap((n) => [
  [`${n} questions`, { sizes: equal(n) }],
  [`${n} questions, 3 repeats`, { sizes: equal(n), repeats: 3 }],
  [`${n} questions, ${n === 20 ? 10 : n / 5} equal clusters`, { sizes: n === 20 ? equal(10, 2) : equal(n / 5, 5) }],
]);
const awkward = [
  ['50 questions, 5 equal clusters', { sizes: equal(5, 10) }],
  ['30 questions, 3 equal clusters', { sizes: equal(3, 10) }],
  ['78 questions, clusters of 1 to 12', { sizes: equal(12).map((_, i) => i + 1) }],
  ['100 questions, 30 in one cluster', { sizes: [30, ...equal(35, 2)] }],
  ['100 questions, 60 in one cluster', { sizes: [60, ...equal(20, 2)] }],
];
const withSides = (rows, ...sides) => rows.map(([name, world]) => [name, { ...world, sides }]);
const bySize = (name, sizes, world) => sizes.map((n) => [`${name}, ${n} questions`, { ...world, sizes: equal(n) }]);

function table(title, rows, columns) {
  console.log(
    `\n${title}\n\n| Study | ${Object.keys(columns).join(' | ')} |\n${'|---'.repeat(Object.keys(columns).length + 1)}|`,
  );
  for (const [seed, [name, world]] of rows.entries()) {
    const result = simulate(compareForecasts, world, studies, seed + 1);
    const cells = Object.values(columns).map((key) =>
      key === 'truth' ? result.truth.toFixed(4) : `${(100 * result[key]).toFixed(1)}%`,
    );
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
}

console.log(`${studies} simulated studies a row`);
table('No true difference', withSides([...ordinary, ...awkward], noisy, noisy), {
  'Called better or worse': 'called',
  'By the t test alone': 'plainCalled',
  Withheld: 'withheld',
});
table(
  'Rare events',
  [
    ...bySize('Extremized, 2-8%', [20, 50, 200, 500], { chances: CHANCES.rare, sides: [exact, extremized] }),
    ...bySize('Extremized, 2-8% or 92-98%', [20, 50, 200], {
      chances: CHANCES.nearCertain,
      sides: [exact, extremized],
    }),
    ...bySize('Timid, 2-8%', [20, 200], { chances: CHANCES.rare, sides: [exact, timid] }),
  ],
  {
    'True difference': 'truth',
    'Wrong sign': 'wrongSign',
    'By the t test alone': 'plainWrongSign',
    Withheld: 'withheld',
  },
);
table(
  'Planted effects',
  [
    ...withSides([...ordinary, ...awkward], noisy, noisier),
    ...bySize('Extremized', [10, 20, 50, 200], { sides: [exact, extremized] }),
    ...bySize('Extremized, 2-8%', [20, 200], { chances: CHANCES.rare, sides: [exact, extremized] }),
  ],
  {
    'True difference': 'truth',
    '`interval` covers it': 'covered',
    'Cautious one given': 'cautioned',
    'The wider covers it': 'coveredByWidest',
  },
);
