// Pool ranking against live search, and what it costs. `--tuning` shows the rows that the constants were fitted to.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createRanker } from '../build/evidence/ranking/ranker.js';
import { termsOf } from '../build/evidence/ranking/terms.js';
import { createTextIndex } from '../build/evidence/ranking/text-index.js';
import { chanceFor } from '../build/simulation/chance.js';
import { TOPICS } from '../build/simulation/lexicon.js';
import { searchWorld } from '../build/simulation/search-engine.js';
import { createWorld } from '../build/simulation/world.js';
import { botRunCases, measure, simulatedCases } from './ranking/cases.mjs';

function plainBm25({ documents }) {
  const index = createTextIndex(documents);
  return {
    rank(query) {
      const scores = documents.map(() => 0);
      for (const term of new Set(termsOf(query))) {
        const { holders, strengths } = index.matches(new Map([[term, 1]]));
        for (const at of holders) scores[at] += strengths[at] * index.rarity(holders.length);
      }
      return [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
    },
  };
}

function cpuMilliseconds(items, work) {
  const before = process.cpuUsage();
  for (const item of items) work(item);
  const { user, system } = process.cpuUsage(before);
  return ((user + system) / 1000 / items.length).toFixed(2);
}

const tuning = process.argv.includes('--tuning');
const reference = process.env.SAMEFACTS_REFERENCE ?? fileURLToPath(new URL('../../shared/reference', import.meta.url));
const botRuns = join(reference, 'bot-runs');
const real = existsSync(botRuns) ? [...botRunCases(botRuns, tuning ? 0 : 1, chanceFor)] : [];
if (real.length === 0) console.log('No bot runs under SAMEFACTS_REFERENCE: measuring the simulated world alone.');
const cases = [...real, ...simulatedCases(tuning ? 101 : 1, { chanceFor, createWorld, searchWorld, TOPICS })];

const percent = ({ share }) => `${(100 * share).toFixed(1)}%`;
const baseline = measure(cases, plainBm25);
const rows = measure(cases, createRanker).map((row, at) => [
  row.kind,
  { queries: row.queries, samefacts: percent(row), 'BM25 alone': percent(baseline[at]) },
]);
console.table(Object.fromEntries(rows));

const timed = real.length > 0 ? real : cases;
const rankers = new Map(timed.map(({ pool }) => [pool, createRanker(pool)]));
const size = Math.round([...rankers.keys()].reduce((sum, { documents }) => sum + documents.length, 0) / rankers.size);
const building = cpuMilliseconds([...rankers.values()], (ranker) => ranker.rank('news'));
const ranking = cpuMilliseconds(timed, ({ pool, query }) => rankers.get(pool).rank(query));
console.log(`Pools of ${size} documents, CPU: ${building} ms to index, then ${ranking} ms a query.`);
