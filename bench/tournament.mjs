// Sixty simulated days, with a kill and a corrected outcome, against one run over the same evidence: node bench/tournament.mjs
import { deepStrictEqual } from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compare, exportTraffic, importTraffic, record, replay, resolve, verify } from '../dist/index.js';
import { tournament } from './tournament/tournament.mjs';

const [DAYS, KILLED_ON, CORRECTED_ON] = [60, 23, 41];
const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'samefacts-'));
const { state, scenario, recording, begin, outcomes, write, stop } = await tournament(folder, {
  perDay: 5,
  daysOpen: 2,
});

const CPU_AT_EXIT = `data:text/javascript,process.on('exit',()=>{const{user,system}=process.cpuUsage();console.error('cpu',(user+system)/1e6)})`;
async function command(args, killAfter = Infinity) {
  const child = spawn(process.execPath, ['--import', CPU_AT_EXIT, CLI, ...args], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const last = state.calls + killAfter;
  state.onCall = () => state.calls > last && child.kill('SIGKILL');
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const [code, signal] = await once(child, 'close');
  state.onCall = undefined;
  deepStrictEqual([code, signal], killAfter < Infinity ? [null, 'SIGKILL'] : [0, null], errors);
  return Number(/cpu (\S+)/.exec(errors)?.[1]);
}

/** The command line on a copy of the recording as it stood that morning. */
async function costOf(day) {
  const copy = join(folder, 'copy.db');
  cpSync(join(folder, `morning-${day}.db`), copy);
  begin(day);
  const [calls, bytes] = [state.calls, statSync(copy).size];
  const seconds = await command(['record', scenario, '--recording', copy]);
  return { seconds, calls: state.calls - calls, bytes: statSync(copy).size - bytes };
}

for (let day = 1; day <= DAYS; day++) {
  begin(day);
  if (day === 2 || day === DAYS) cpSync(recording, join(folder, `morning-${day}.db`));
  if (day === KILLED_ON) await command(['record', scenario], 14);
  await record(scenario);
  const known = outcomes(day).map((row) =>
    row.id === 'q7' && day < CORRECTED_ON ? { ...row, outcome: 1 - row.outcome } : row,
  );
  if (known.length > 0) await resolve(recording, known);
}
const rounds = [];
for (let round = 0; round < 5; round++) rounds.push([await costOf(2), await costOf(DAYS)]);
stop();

const grown = await compare(recording);
await exportTraffic(recording, { output: join(folder, 'all.jsonl'), format: 'jsonl', modelCalls: true });
await importTraffic([join(folder, 'all.jsonl')], { into: join(folder, 'once.db') });
const atOnce = await replay(write('once.mjs', { recording: 'once.db' }), { offline: true, sequential: true });
const figures = ({ configs, comparisons, recording }) => [
  recording.evidenceDigest,
  configs.map(({ scores, questions }) => [scores, questions]),
  comparisons.map(({ difference, interval, verdict }) => [difference, interval, verdict]),
];
deepStrictEqual(figures(grown), figures(atOnce));
deepStrictEqual((await verify(recording)).damage, []);
const [{ questions, clusters, difference, verdict }] = grown.comparisons;
console.log(
  `The same scores as one run: ${questions} occasions of ${clusters} questions, ${difference.toFixed(4)}, ${verdict}.\n`,
);
console.log('| Day | Live calls | Bytes added | CPU seconds |\n|---|---|---|---|');
for (const [at, day] of [2, DAYS].entries()) {
  const { calls, bytes, seconds } = rounds.map((round) => round[at]).sort((a, b) => a.seconds - b.seconds)[2];
  console.log(`| ${day} | ${calls} | ${bytes} | ${seconds.toFixed(2)} |`);
}
if (process.argv[2] === '--keep') console.log(folder);
else rmSync(folder, { recursive: true });
