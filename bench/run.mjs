// npm run bench [names...]: the speed benchmarks, one after another. Run it on a quiet machine.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SPEED = [
  'startup',
  'replay',
  'isolate',
  'pool',
  'ranking',
  'scoring',
  'scanner',
  'proxy',
  'workers',
  'report',
  'view',
  'export',
  'capture',
  'tournament',
];

for (const name of process.argv.length > 2 ? process.argv.slice(2) : SPEED) {
  console.log(`\n== ${name}`);
  const { status } = spawnSync(process.execPath, [fileURLToPath(new URL(`${name}.mjs`, import.meta.url))], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
