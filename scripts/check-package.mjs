// Installs the package as users do, in empty folders outside the checkout, and uses it there.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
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

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'samefacts-package-'));
const LARGEST_INSTALL_MB = 80;

// `npm run` hands down this project's own settings and programs, which a user's folder would not have.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow_scripts))/.test(name),
);
const PATH = process.env.PATH.split(':')
  .filter((folder) => !folder.includes('node_modules'))
  .join(':');
const env = { ...Object.fromEntries(inherited), PATH };

function shell(script, cwd) {
  const { status, stdout, stderr } = spawnSync('bash', ['-euo', 'pipefail', '-c', script], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  assert.equal(status, 0, `in ${cwd}:\n${script}\n${stdout.slice(-3000)}${stderr.slice(-3000)}`);
  return stdout;
}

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

function checkTypes(project) {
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
  shell(`npm install --save-dev ${tools.join(' ')} && npx tsc`, project);
}

function checkInstall(name, source) {
  const project = folder(name);
  writeFileSync(
    join(project, 'package.json'),
    JSON.stringify({ private: true, type: 'module', allowScripts: manifest.allowScripts }),
  );
  shell(`npm install '${source}'`, project);
  const megabytes = installedMegabytes(project);
  assert.ok(megabytes < LARGEST_INSTALL_MB, `the install has grown to ${megabytes} MB`);

  assert.match(shell('npx samefacts demo', project), /simulated/i);
  shell('npx samefacts init study && npx samefacts record study/scenario.ts', project);
  const report = JSON.parse(shell('npx samefacts replay study/scenario.ts --json --output report.html', project));
  assert.ok(report.trusted && report.comparisons.length > 0);
  assert.match(readFileSync(join(project, 'report.html'), 'utf8'), /<svg/);
  checkTypes(project);
  console.log(
    `From ${name}: ${megabytes.toFixed(0)} MB installed; demo, init, record, replay, the report and the types work.`,
  );
}

/** A guide's `sh` blocks are one script, which starts in an empty folder. */
function runGuide(name) {
  const blocks = [...readFileSync(join(ROOT, 'docs', name), 'utf8').matchAll(/^```sh\n(.*?)^```$/gms)].map(
    ([, block]) => block,
  );
  assert.ok(blocks.length > 0, `${name} has no commands`);
  shell(blocks.join(''), folder('a tarball', name));
  console.log(`${name}: its ${blocks.length} blocks of commands ran.`);
}

try {
  shell(`npm pack --pack-destination '${scratch}'`, ROOT);
  const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
  assert.ok(existsSync(tarball));
  shell(`npx publint run --strict '${tarball}'`, ROOT);
  checkInstall('a tarball', tarball);
  for (const name of readdirSync(join(ROOT, 'docs'))) if (name.startsWith('guide-')) runGuide(name);
  checkInstall(
    'a git URL',
    `git+${pathToFileURL(ROOT.replace(/\/$/, ''))}#${shell('git rev-parse HEAD', ROOT).trim()}`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
