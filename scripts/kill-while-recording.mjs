// Kills `record` with SIGKILL at seeded random moments, from before the file exists until it is closed. After each
// kill the file must verify, hold every answer that the pipeline had seen, and resume to the uninterrupted digest.
//   node scripts/kill-while-recording.mjs [--kills 200] [--seed 1]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { record } from '../build/commands/record.js';
import { verify } from '../build/commands/verify.js';
import { chanceFor } from '../build/simulation/chance.js';
import { withRecording } from '../build/store/recording.js';
import { sampleScenario, sampleScenarioFile } from './sample-study/scenario.mjs';
import { startSampleServer } from './sample-study/server.mjs';

const { kills, seed } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
}).values;
const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
let onRequest = () => {};
const server = await startSampleServer({ size: 100, spoil: () => onRequest() });
const folder = mkdtempSync(join(tmpdir(), 'samefacts-kills-'));
const [recording, seen, scenarioFile] = ['sample.db', 'seen.txt', 'scenario.mjs'].map((name) => join(folder, name));
const study = { recording, origin: server.origin, questions: 20 };
const leftBeside = () => readdirSync(folder).filter((name) => name.startsWith('sample.db'));

/**
 * Records from nothing, and kills the command `delay` ms after its `request`-th request, or for 0 after its scenario
 * has loaded. It returns the times of those events and of the exit.
 */
async function recordUntil({ request, delay } = {}) {
  for (const name of leftBeside()) rmSync(join(folder, name));
  writeFileSync(seen, '');
  const child = spawn(process.execPath, [CLI, 'record', scenarioFile], { stdio: ['ignore', 'ignore', 'pipe'] });
  const times = [];
  onRequest = () => {
    if (times.push(performance.now()) - 1 === request) setTimeout(() => child.kill('SIGKILL'), delay);
  };
  child.stderr.once('data', onRequest);
  const [code, signal] = await once(child, 'exit');
  onRequest = () => {};
  if (!signal && code !== 0) throw new Error(`record exited with ${code}`);
  return { killed: signal !== null, times: [...times, performance.now()] };
}

/** Counted in requests, so that a busy machine does not shift it. A tenth fall in start-up, and a tenth in closing. */
function momentOf(chance, times) {
  const last = times.length - 2;
  const request = Math.max(0, Math.min(last, Math.round((chance.uniform() * 1.25 - 0.125) * last)));
  return { request, delay: chance.uniform() * Math.max(10, times[request + 1] - times[request]) };
}

function storedRequests() {
  if (!existsSync(recording)) return [];
  return withRecording(recording, 'read', ({ exchanges }) =>
    [...exchanges.all()].map((exchange) => `${new URL(exchange.url).pathname} ${exchanges.request(exchange).body}`),
  );
}

/** Half the time the resume is the first to open what the kill left, as it would be for most users. */
async function faultsAfterKill(digest, looksFirst) {
  const finished = new Set(readFileSync(seen, 'utf8').split('\n').slice(0, -1));
  const faults = [];
  if (looksFirst) {
    if (existsSync(recording)) faults.push(...(await verify(recording)).damage);
    const stored = new Set(await storedRequests());
    if ([...finished].some((line) => !stored.has(line))) faults.push('a finished exchange is not in the file');
  }
  server.asked.length = 0;
  const { trusted, configs } = await record(sampleScenario(study));
  if (server.asked.some((line) => finished.has(line))) faults.push('a finished exchange was made again');
  const after = await verify(recording, { expect: digest });
  if (!trusted) faults.push(`the resumed run is not trusted: ${JSON.stringify(configs)}`);
  if (!after.expected.matches) faults.push('the resumed recording has another evidence digest');
  faults.push(...after.damage);
  if (leftBeside().length > 1) faults.push(`it left ${leftBeside()}`);
  return { faults, finished: finished.size };
}

try {
  writeFileSync(scenarioFile, `${sampleScenarioFile({ ...study, seen })}console.error('loaded');\n`);
  const { times } = await recordUntil();
  const whole = await verify(recording);
  const tally = { kills: 0, failed: 0, exchanges: 0, before: 0, during: 0, after: 0 };
  for (let draw = 0; tally.kills < Number(kills); draw++) {
    // A kill that came too late does not count.
    if (!(await recordUntil(momentOf(chanceFor(seed, draw), times))).killed) continue;
    const { faults, finished } = await faultsAfterKill(whole.evidenceDigest, tally.kills++ % 2 === 0);
    tally.exchanges += finished;
    tally[finished === 0 ? 'before' : finished < whole.counts.exchanges ? 'during' : 'after']++;
    if (faults.length > 0) tally.failed++;
    for (const fault of faults) console.log(`draw ${draw}: ${fault}`);
  }
  console.log(`${tally.kills} kills: ${tally.failed} lost an exchange, damaged the file or changed the digest`);
  console.log(`${tally.before} before the first exchange, ${tally.during} among them, ${tally.after} after the last`);
  console.log(`${tally.exchanges} finished exchanges checked`);
  process.exitCode = tally.failed > 0 ? 1 : 0;
} finally {
  server.stop();
  rmSync(folder, { recursive: true });
}
