// What capture adds to a request, also when the recording cannot be written: node bench/capture.mjs [requests]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Recording } from '../build/store/recording.js';

const requests = process.argv[2] ?? '300';
const folder = mkdtempSync(join(tmpdir(), 'samefacts-'));
const service = fileURLToPath(new URL('capture/service.mjs', import.meta.url));

/** With no pause, the work of keeping one request falls within the next. */
function serve(recording, { blocks = 'unlimited', pauseMs = '20' } = {}) {
  const command = [process.execPath, service, recording, requests, '0', pauseMs];
  return JSON.parse(execFileSync('bash', ['-c', `ulimit -f ${blocks}; exec "$@"`, 'bash', ...command]));
}

const locked = new Recording(join(folder, 'locked.db'), 'create');
const CASES = {
  'No capture': () => serve('-'),
  Capture: () => serve(join(folder, 'paced.db')),
  'Capture, disk full': () => serve(join(folder, 'full.db'), { blocks: 300 }),
  'Capture, file locked': () => serve(locked.path),
  'No capture, no pause': () => serve('-', { pauseMs: '0' }),
  'Capture, no pause': () => serve(join(folder, 'busy.db'), { pauseMs: '0' }),
};
console.log(
  '| | Median time | Median CPU within it | Mean CPU in all | Answered | Stored |\n|---|---|---|---|---|---|',
);
for (const [name, measure] of Object.entries(CASES)) {
  const { median, cpuMedian, cpuMs, answered, counts } = measure();
  const times = [median, cpuMedian, cpuMs].map((ms) => `${ms.toFixed(1)} ms`);
  console.log(`| ${[name, ...times, answered, counts?.stored ?? '-'].join(' | ')} |`);
}
locked.close();
rmSync(folder, { recursive: true });
