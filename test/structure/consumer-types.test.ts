import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../support/workspace.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entries = Object.keys(manifest.exports).filter((entry) => manifest.exports[entry].types);

/** Each kind types its questions, answers and reports, and yes or no is the default. */
const KINDS = `
import { compare, defineScenario, type Pipeline, record } from 'samefacts';
const base = { recording: 'a.db', configs: {} };
export const mixed: Pipeline<'mixed'> = ({ question }) => {
  if (question.kind === 'choice') return question.options[0] ? { probabilities: { a: 1 } } : { probabilities: { b: 1 } };
  if (question.kind !== 'numeric') return question.kind === 'text' ? 'Lima' : 0.5;
  return question.range.step ? { quantiles: { 0.1: 1, 0.5: 2 } } : { quantiles: { 0.1: new Date(), 0.9: '2026-01-01' } };
};
const report = await record({
  kind: 'text',
  recording: 'a.db',
  pipeline: ({ question }) => question.text,
  stages: { polish: ({ answer, members }) => ({ answer: [answer, members.length] }) },
  configs: { a: { aggregation: (answers) => answers[0] ?? '' } },
});
export const read = [report.configs[0]?.scores.f1, (await compare<'choice'>('a.db')).rows[0]?.outcome === 'red'];
// @ts-expect-error
defineScenario({ ...base, pipeline: () => 'Lima' });
// @ts-expect-error
defineScenario({ ...base, kind: 'choice', pipeline: () => 0.5 });
`;

test("a strict program compiles against every entry point, with only the package's own dependencies", () => {
  const imports = entries.map((entry, at) => `export * as entry${at} from '${join('samefacts', entry)}';`);
  const compilerOptions = { strict: true, skipLibCheck: false, noEmit: true, module: 'nodenext', types: ['node'] };
  const { dir, path } = workspace({
    'consumer.mts': [...imports, KINDS].join('\n'),
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['consumer.mts'] }),
    'node_modules/samefacts/package.json': JSON.stringify(manifest),
  });
  // A copy, as a link would find this checkout's development packages.
  const installed = path('node_modules/samefacts/dist');
  cpSync(join(ROOT, 'dist'), installed, { recursive: true, filter: (file) => !file.endsWith('.js') });
  expect(manifest.dependencies).not.toHaveProperty('@types/better-sqlite3');
  for (const name of [...Object.keys(manifest.dependencies), '@types/node', 'vitest']) {
    mkdirSync(dirname(path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), path(`node_modules/${name}`));
  }

  const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
  const { status, stdout } = spawnSync(process.execPath, [compiler, '--listFiles'], { cwd: dir, encoding: 'utf8' });
  const lines = stdout.split('\n');
  expect(lines.filter((line) => line.includes('error TS'))).toEqual([]);
  expect(status).toBe(0);
  const reached = lines.filter((line) => line.includes('node_modules/samefacts/dist/'));
  expect(reached.length).toBeGreaterThan(entries.length);
  expect(reached.filter((file) => readFileSync(file, 'utf8').includes('better-sqlite3'))).toEqual([]);
}, 60_000);
