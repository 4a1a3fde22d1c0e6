// Compiles src/ into build/, a file for each module, which scripts and benchmarks import. Then bundles that into dist/.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { bundle } from './bundle.mjs';

const compiler = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc');

for (const folder of ['build', 'dist']) rmSync(folder, { recursive: true, force: true });
const { status } = spawnSync(process.execPath, [compiler], { stdio: 'inherit' });
for (const folder of ['build', 'dist'])
  cpSync('src', folder, { recursive: true, filter: (path) => !/\.ts$|__pycache__/.test(path) });
await bundle('build', 'dist');
chmodSync('dist/cli/main.js', 0o755);
process.exitCode = status ?? 1;
