// False verdicts for each kind of question, by seeded simulation: node bench/kinds.mjs [studies a cell] [rows]
import { falseVerdicts } from './verdicts/kinds.mjs';
import { percent, printTable } from './verdicts/table.mjs';
import { equal } from './verdicts/worlds.mjs';

const studies = Number(process.argv[2] ?? 4000);
const rows = new RegExp(process.argv[3] ?? '');
/** These take ten times as long as the rest. */
const SLOW = ['numeric', 'mixed'];

const METRICS = {
  binary: ['brier', 'baseline'],
  choice: ['brier', 'log'],
  numeric: ['crps', 'log'],
  mixed: ['baseline', 'peer'],
  'text, 50% right': ['exact', 'f1'],
  'text, 95% right': ['exact', 'f1'],
  'text, 99% right': ['exact', 'f1'],
};
const SHAPES = { '20 questions': equal(20), '100 questions': equal(100), '50 in 10 clusters': equal(10, 5) };

console.log(`${studies} simulated studies a cell, and half as many for ${SLOW.join(' and ')}`);
const worlds = Object.entries(METRICS).map(([name, metrics], at) => ({ name, metrics, seed: at + 1 }));
printTable(
  worlds.filter(({ name }) => rows.test(name)).map((world) => [`${world.name}: ${world.metrics.join(', ')}`, world]),
  ({ name, metrics, seed }) => {
    const count = SLOW.includes(name) ? Math.ceil(studies / 2) : studies;
    const cell = (sizes) => falseVerdicts(name, metrics, sizes, count, seed).map(percent).join(', ');
    return Object.fromEntries(Object.entries(SHAPES).map(([shape, sizes]) => [shape, cell(sizes)]));
  },
);
