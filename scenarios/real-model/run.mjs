// Runs the study live, frozen and topped up, and prints the verdicts side by side. docs/examples.md describes it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { record, replay, SamefactsError } from 'samefacts';

const USAGE = `Usage: node run.mjs <passages.jsonl> <questions.jsonl> <folder>
A passage has "text" and "title". A question has "question" and "references", its accepted answers.
The folder gets the recordings and reports. A second run resumes there, so use a new one for other passages.
Set PYTHON to an interpreter that has requirements.txt installed, if python3 does not.`;
const MODELS = ['google/flan-t5-small', 'google/flan-t5-base'];
const CONFIGS = ['small', 'larger', 'extractive', 'vote', 'reweighted', 'unit-weights', 'own-query'];

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

async function study(folder) {
  const run = async (name, command, options) => {
    console.error(`${name}: ${command.name}`);
    const attempt = () => command(here('scenario.ts'), { recording: resolve(folder, `${name}.db`), ...options });
    const first = await attempt();
    // An empty reply counts as the model's answer once it has come twice.
    const report = first.trusted ? first : await attempt();
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(report));
    for (const config of report.configs) for (const why of config.reasons) console.error(`${config.name}: ${why}`);
    return report;
  };
  mkdirSync(folder, { recursive: true });
  const live = await run('live', record, { configs: CONFIGS });
  await run('frozen', record);
  const frozen = await run('frozen', replay);
  // A copy, so that frozen.db keeps the baseline's searches alone.
  copyFileSync(join(folder, 'frozen.db'), join(folder, 'topped-up.db'));
  return [live, frozen, await run('topped-up', replay, { topUp: true })];
}

function verdictOf({ comparisons }, name) {
  const { verdict, difference, interval, withheld } = comparisons.find(({ candidate }) => candidate === name);
  if (difference === null) return verdict;
  const [low, high] = interval.map((end) => end.toFixed(3));
  return `${withheld ? 'withheld' : verdict} ${difference.toFixed(3)} (${low}, ${high})`;
}

function print(reports) {
  const [baseline, ...candidates] = reports[0].configs;
  const rows = candidates.map(({ name }) => [name, ...reports.map((report) => verdictOf(report, name))]);
  console.log(`Change in F1 from the baseline's ${baseline.scores.f1?.toFixed(3)}, with its 95% interval:\n`);
  console.log('| Configuration | Live | Frozen | Topped up |\n|---|---|---|---|');
  for (const row of rows) console.log(`| ${row.join(' | ')} |`);
}

if (process.argv.length !== 5) {
  console.error(USAGE);
  process.exit(2);
}
const [passages, questions, folder] = process.argv.slice(2);
const server = spawn(process.env.PYTHON ?? 'python3', [here('server.py'), '--passages', passages, ...MODELS], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
server.on('error', (error) => console.error(error.message));
try {
  const lines = createInterface(server.stdout);
  const [origin] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  if (!origin) throw new SamefactsError(`The server did not start.\n${USAGE}`);
  Object.assign(process.env, { REAL_MODEL_SERVER: origin, REAL_MODEL_QUESTIONS: resolve(questions) });
  const reports = await study(folder);
  print(reports);
  if (!reports.every(({ trusted }) => trusted)) process.exitCode = 3;
} catch (error) {
  if (!(error instanceof SamefactsError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
} finally {
  server.kill();
}
