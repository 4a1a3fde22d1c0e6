// Records test/fixtures/format-<n>.db, which fills every table, and writes what it holds to a .json file beside it.
// Run it once for each new format. A released format's fixture is never made again: old files are its whole point.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { record } from '../build/commands/record.js';
import { replay } from '../build/commands/replay.js';
import { resolve } from '../build/commands/resolve.js';
import { verify } from '../build/commands/verify.js';
import { sampleScenario } from './sample-study/scenario.mjs';
import { startSampleServer } from './sample-study/server.mjs';

let hasRefused = false;
function refuseOnce(line, response) {
  if (hasRefused || !line.startsWith('/page/q2')) return false;
  hasRefused = true;
  return response.writeHead(429, { 'retry-after': '0' }).end('{"error":"Slow down"}');
}

const folder = mkdtempSync(join(tmpdir(), 'samefacts-fixture-'));
const recording = join(folder, 'sample.db');
const server = await startSampleServer({ spoil: refuseOnce });
try {
  const scenario = sampleScenario({ recording, origin: server.origin });
  await record(scenario);
  await resolve(recording, [{ id: 'q0', outcome: 1, note: 'Corrected' }]);
  const { configs, trusted } = await replay(scenario);
  const { ok, format, evidenceDigest, recordingDigest, counts } = await verify(recording);
  if (!ok || !trusted) throw new Error('The sample recording is not sound.');
  const brier = Object.fromEntries(configs.map((config) => [config.name, config.brier]));
  const fixture = fileURLToPath(new URL(`../test/fixtures/format-${format}`, import.meta.url));
  copyFileSync(recording, `${fixture}.db`);
  writeFileSync(`${fixture}.json`, `${JSON.stringify({ evidenceDigest, recordingDigest, counts, brier }, null, 2)}\n`);
  console.log(`Wrote ${fixture}.db`);
} finally {
  server.stop();
  rmSync(folder, { recursive: true });
}
