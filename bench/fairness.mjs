// Home advantage, false verdicts and power, from real recordings of simulated worlds: node bench/fairness.mjs [worlds]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compare, record, replay } from '../dist/index.js';
import { mean, variance } from '../dist/scoring/moments.js';
import { startDemo } from '../dist/simulation/index.js';

const worlds = Number(process.argv[2] ?? 5);
const QUESTIONS = {
  'the same configuration, ranked against pool': ['baseline', 'ranked'],
  'a rewording, in pool mode': ['baseline', 'reworded'],
  'a rewording, both ranked': ['ranked', 'rewordedRanked'],
  'a true improvement, in pool mode': ['baseline', 'careful'],
};

async function study(seed, recording) {
  const { simulation, scenario } = await startDemo({ seed });
  const { baseline, careful, reworded } = scenario.configs;
  const ranked = { extends: 'baseline', evidence: 'ranked' };
  const configs = { baseline, careful, reworded, ranked, rewordedRanked: { ...reworded, evidence: 'ranked' } };
  await record({ ...scenario, configs, recording });
  await simulation.search.stop();
  await replay({ ...scenario, configs, recording });
  await simulation.stop();
  const contrasts = [];
  // One pair at a time, so that no correction for several candidates flatters the rate of false verdicts.
  for (const pair of Object.values(QUESTIONS)) {
    const { comparisons, fairness, trusted } = await compare(recording, { configs: pair, baseline: pair[0] });
    if (!trusted) throw new Error(`world ${seed}: ${comparisons[0].reasons.join(' ')}`);
    contrasts.push({ ...comparisons[0], overlap: fairness.pairs[0].overlap });
  }
  return contrasts;
}

const folder = mkdtempSync(join(tmpdir(), 'samefacts-fairness-'));
const studies = [];
try {
  for (let seed = 1; seed <= worlds; seed++) studies.push(await study(seed, join(folder, `${seed}.db`)));
} finally {
  rmSync(folder, { recursive: true });
}

const rows = Object.keys(QUESTIONS).map((name, at) => {
  const contrasts = studies.map((all) => all[at]);
  const differences = contrasts.map(({ difference }) => difference);
  const called = (verdict) => contrasts.filter((contrast) => contrast.verdict === verdict).length;
  const row = {
    'Brier difference': mean(differences).toFixed(4),
    'standard error': Math.sqrt(variance(differences) / worlds).toFixed(4),
    overlap: mean(contrasts.map(({ overlap }) => overlap)).toFixed(2),
    better: called('better'),
    worse: called('worse'),
  };
  return [name, row];
});
console.log(`${worlds} simulated worlds of 60 questions`);
console.table(Object.fromEntries(rows));
