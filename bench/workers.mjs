// Python trials whose imports take a second, in workers and with a process each.
// Usage: [SAMEFACTS_PYTHON=python3] node bench/workers.mjs [trials] [sample]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const PYTHON = process.env.SAMEFACTS_PYTHON ?? 'python3';
const [TRIALS = 1000, SAMPLE = 24] = process.argv.slice(2).map(Number);

// Real imports keep a core busy, so this one does.
const BOT = `import json, sys, time
while time.process_time() < 1:
    sum(range(10000))
def forecast(trial):
    return 0.6
if __name__ == "__main__":
    print(forecast(json.load(sys.stdin)))`;

const dir = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
writeFileSync(join(dir, 'bot.py'), BOT);

/** Seconds for the whole of `replay`. */
function time(trials, settings) {
  const questions = Array.from({ length: trials }, (_, n) => ({ id: `q${n}`, text: `Will ${n}?`, outcome: n % 2 }));
  const run = (command, scenario) => {
    const common = { recording: 'r.db', questions, allowSilentTrials: true };
    writeFileSync(join(dir, 's.mjs'), `export default { ...${JSON.stringify(common)}, ${scenario} };`);
    const started = performance.now();
    execFileSync(process.execPath, [CLI, command, 's.mjs'], { cwd: dir, stdio: 'pipe', maxBuffer: 1 << 26 });
    return (performance.now() - started) / 1000;
  };
  rmSync(join(dir, 'r.db'), { force: true });
  run('record', 'pipeline: () => 0.5, configs: { first: {} }');
  return run('replay', `...${JSON.stringify(settings)}, configs: { bot: { prompt: 'new' } }`);
}

try {
  const command = { pipeline: { command: [PYTHON, 'bot.py'] } };
  // Two samples, so that the start-up of samefacts is counted once.
  const [few, more] = [time(SAMPLE / 3, command), time(SAMPLE, command)];
  const each = more + ((more - few) / (SAMPLE - SAMPLE / 3)) * (TRIALS - SAMPLE);
  console.log(`${TRIALS} trials, 8 at once. Target: workers at least 50 times as fast.`);
  console.log(`a process each      ${each.toFixed(0)} s, estimated from ${SAMPLE / 3} and ${SAMPLE} trials`);
  for (const isolate of [false, true]) {
    const seconds = time(TRIALS, { pipeline: { python: 'bot.py:forecast', interpreter: PYTHON }, isolate });
    const name = isolate ? 'workers, isolated' : 'workers';
    console.log(`${name.padEnd(19)} ${seconds.toFixed(1)} s, ${(each / seconds).toFixed(0)} times as fast`);
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
