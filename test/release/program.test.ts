// A strict TypeScript program, written against release 10a48ac, is compiled against the built package and run.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../support/workspace.ts';

/** To try the program on another build, such as the release itself, name its folder. */
const PACKAGE = process.env.SAMEFACTS_PACKAGE ?? ROOT;
const SOURCES = ['program.ts', 'program.spec.ts'];

const compilerOptions = {
  target: 'ES2023',
  module: 'NodeNext',
  types: ['node'],
  outDir: 'built',
  strict: true,
  noUncheckedIndexedAccess: true,
  exactOptionalPropertyTypes: true,
  skipLibCheck: true,
};

test('a program written against the release compiles and runs', async () => {
  const folder = workspace({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions, files: SOURCES }),
  });
  for (const name of SOURCES) folder.write(name, readFileSync(join(ROOT, 'test/fixtures/release', name)));
  mkdirSync(folder.path('node_modules'));
  symlinkSync(PACKAGE, folder.path('node_modules/samefacts'), 'junction');
  for (const name of ['@types', 'vitest'])
    symlinkSync(join(PACKAGE, 'node_modules', name), folder.path(`node_modules/${name}`), 'junction');
  const node = (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, args, { cwd: folder.dir }, (error, stdout, stderr) =>
        resolve({ failed: error !== null, output: stdout + stderr }),
      );
    });

  expect(await node(join(ROOT, 'node_modules/typescript/bin/tsc'))).toEqual({ failed: false, output: '' });
  expect(await node('built/program.js')).toEqual({ failed: false, output: 'done\n' });
  const tested = await node('node_modules/vitest/vitest.mjs', 'run', '--dir', 'built');
  expect(tested.failed, tested.output).toBe(false);
});
