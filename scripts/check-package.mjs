// Installs the package as users do, in empty folders outside the checkout, and uses it there.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { quickStart } from './package/quick-start.mjs';
import { blocksOf, shell, USERS_ENV } from './package/shell.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'samefacts-package-'));
const LARGEST_INSTALL_MB = 80;

function folder(...names) {
  const path = join(scratch, ...names);
  mkdirSync(path, { recursive: true });
  return path;
}

/** What a compiler leaves beside the native binary is not part of an install that gets a prebuilt one. */
function installedMegabytes(project) {
  const modules = join(project, 'node_modules');
  const files = readdirSync(modules, { recursive: true }).filter(
    (file) => !/^better-sqlite3\/build\/(?!Release\/better_sqlite3\.node$)/.test(file),
  );
  return (
    files
      .map((file) => statSync(join(modules, file)))
      .reduce((total, stats) => total + (stats.isFile() ? stats.size : 0), 0) / 1e6
  );
}

async function checkTypes(project) {
  const entries = Object.keys(manifest.exports)
    .filter((entry) => manifest.exports[entry].types)
    .map((entry) => join('samefacts', entry));
  const source = entries.map(
    (entry, at) => `import * as entry${at} from '${entry}';\nexport const exports${at} = entry${at};`,
  );
  writeFileSync(join(project, 'consumer.ts'), source.join('\n'));
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'nodenext',
    target: 'es2023',
    types: ['node'],
    allowImportingTsExtensions: true,
  };
  writeFileSync(
    join(project, 'tsconfig.json'),
    JSON.stringify({ compilerOptions, files: ['consumer.ts', 'study/scenario.ts'] }),
  );
  const tools = ['typescript', '@types/node', 'vitest'].map((name) => `'${name}@${manifest.devDependencies[name]}'`);
  await shell(`npm install --save-dev ${tools.join(' ')} && npx tsc`, project);
}

async function checkView(project) {
  const options = { cwd: project, env: USERS_ENV, stdio: ['ignore', 'pipe', 'inherit'] };
  const viewer = spawn('node_modules/.bin/samefacts', ['view', 'study/recording.db'], options);
  try {
    const printed = await once(viewer.stdout, 'data', { signal: AbortSignal.timeout(120_000) });
    const page = await fetch(/http:\S+/.exec(printed)[0]);
    assert.match(await page.text(), /careful/);
  } finally {
    viewer.kill();
  }
}

async function checkInstall(name, source) {
  const project = folder(name);
  writeFileSync(
    join(project, 'package.json'),
    JSON.stringify({ private: true, type: 'module', allowScripts: manifest.allowScripts }),
  );
  const started = performance.now();
  await shell(`npm install '${source}'`, project);
  const [megabytes, seconds] = [installedMegabytes(project), (performance.now() - started) / 1000];
  assert.ok(megabytes < LARGEST_INSTALL_MB, `the install has grown to ${megabytes} MB`);
  console.log(`From ${name}: ${megabytes.toFixed(0)} MB installed, in ${seconds.toFixed(0)} s.`);

  for (const language of ['TypeScript', 'Python'])
    console.log(`From ${name}, in ${await quickStart(language, folder(name, language))}`);
  assert.match(await shell('npx samefacts demo', project), /simulated/i);
  await shell('npx samefacts init study && npx samefacts record study/scenario.ts', project);
  const report = JSON.parse(await shell('npx samefacts replay study/scenario.ts --json --output report.html', project));
  assert.ok(report.trusted && report.comparisons.length > 0);
  assert.match(readFileSync(join(project, 'report.html'), 'utf8'), /<svg/);
  await checkView(project);
  await checkTypes(project);
  console.log(`From ${name}: demo, init, record, replay, the report, view and the types work.`);
}

/** A guide's `sh` blocks are one script, which starts in an empty folder. */
async function runGuides(project) {
  for (const name of readdirSync(join(ROOT, 'docs')).filter((page) => page.startsWith('guide-'))) {
    const blocks = blocksOf(readFileSync(join(ROOT, 'docs', name), 'utf8'), 'sh');
    assert.ok(blocks.length > 0, `${name} has no commands`);
    await shell(blocks.join(''), folder(project, name));
    console.log(`${name}: its ${blocks.length} blocks of commands ran.`);
  }
}

try {
  await shell(`npm pack --pack-destination '${scratch}'`, ROOT);
  const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  assert.ok(existsSync(tarball));
  await shell(`npx publint run --strict '${tarball}'`, ROOT);
  await checkInstall('a tarball', tarball);
  const commit = (await shell('git rev-parse HEAD', ROOT)).trim();
  const results = await Promise.allSettled([
    runGuides('a tarball'),
    checkInstall('a git URL', `git+${pathToFileURL(ROOT.replace(/\/$/, ''))}#${commit}`),
  ]);
  for (const { status, reason } of results) if (status === 'rejected') throw reason;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
