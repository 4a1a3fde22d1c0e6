// Gives test/fixtures/release/study.db a long history with a build of release 10a48ac, and keeps what that printed.
// Usage: node scripts/make-release-fixture.mjs <the release's dist/cli/main.js>
import { execFile } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startSampleServer } from './sample-study/server.mjs';

const release = resolve(process.argv[2]);
const cwd = fileURLToPath(new URL('../test/fixtures/release', import.meta.url));

let hasRefused = false;
let modelCalls = 0;
/** One page is refused once, and the model answers differently every time. */
function spoil(line, response) {
  if (line.startsWith('/v1/')) {
    const message = { role: 'assistant', content: String((((++modelCalls * 37) % 89) + 5) / 100) };
    return response.end(JSON.stringify({ model: 'stand-in', choices: [{ message }] }));
  }
  if (hasRefused || !line.startsWith('/page/q2')) return false;
  hasRefused = true;
  return response.writeHead(429, { 'retry-after': '0' }).end('{"error":"Slow down"}');
}

const server = await startSampleServer({ size: 1, spoil });
async function run(line) {
  const env = { ...process.env, SAMPLE_ORIGIN: server.origin };
  const { stdout } = await promisify(execFile)(process.execPath, [release, ...line.split(' '), '--json'], { cwd, env });
  return JSON.parse(stdout);
}

try {
  rmSync(join(cwd, 'study.db'), { force: true });
  writeFileSync(join(cwd, 'outcomes.csv'), 'question_id,outcome,note\nq0,1,Corrected\n');
  for (const shard of [1, 2]) await run(`record scenario.ts --shard ${shard}/2 --recording ${shard}.db`);
  await run('merge 1.db 2.db --into study.db');
  await run('replay scenario.ts');
  await run('resolve study.db outcomes.csv');
  await run('replay scenario.ts --fresh');
  await run('accept scenario.ts');
  await run('replay scenario.ts --config reworded --evidence none');

  const scoresOf = ({ configs }) => configs.map(({ name, brier, logScore }) => ({ name, brier, logScore }));
  const { evidenceDigest, recordingDigest, counts } = await run('verify study.db');
  const { runs } = await run('runs study.db');
  const printed = {
    verify: { evidenceDigest, recordingDigest, counts },
    runs: runs.map(({ id, config, status, newest, accepted }) => ({ id, config, status, newest, accepted })),
    compare: scoresOf(await run('compare study.db')),
    check: scoresOf(await run('check scenario.ts')),
  };
  writeFileSync(join(cwd, 'printed.json'), `${JSON.stringify(printed, null, 2)}\n`);
} finally {
  server.stop();
  for (const name of ['1.db', '2.db', 'outcomes.csv']) rmSync(join(cwd, name), { force: true });
}
