import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/workspace.ts';

/** A folder may import from those before it. */
const ORDER = [
  'domain',
  'scoring',
  'kinds',
  'providers',
  'evidence',
  'guards',
  'scorers',
  'tables',
  'store',
  'transfer',
  'scenario',
  'history',
  'traffic',
  'simulation',
  'engine',
  'analysis',
  'queries',
  'report',
  'commands',
  'public-types.ts',
  'index.ts',
  'forecaster',
  'capture',
  'vitest',
  'cli',
];
const HOMES = {
  'better-sqlite3': 'store',
  msw: 'traffic',
  '@mswjs/interceptors': 'traffic',
  undici: 'traffic',
  'p-limit': 'engine',
  commander: 'cli',
};
const PURE = ['scoring', 'kinds', 'providers', 'analysis'];

const SOURCE = join(ROOT, 'src');
const files = readdirSync(SOURCE, { recursive: true })
  .filter((path) => /\.[jt]s$/.test(path))
  .map((path) => {
    const code = readFileSync(join(SOURCE, path), 'utf8').replace(/\/\*\*.*?\*\//gs, '');
    const specifiers = [...code.matchAll(/(?:from |import\(|^import |url\)\()'([^']+)'/gm)].map(
      ([, specifier]) => specifier,
    );
    return { path, code, specifiers, layer: path.split('/')[0] };
  });
const offenders = (isWrong) =>
  files.flatMap((file) => file.specifiers.filter((name) => isWrong(file, name)).map((name) => `${file.path}: ${name}`));
const layerOf = ({ path }, specifier) => relative(SOURCE, join(SOURCE, dirname(path), specifier)).split('/')[0];

test('every folder has its place in the order', () => {
  expect([...new Set(files.map(({ layer }) => layer))].sort()).toEqual(ORDER.toSorted());
});

test('imports go one way', () => {
  expect(
    offenders((file, name) => name.startsWith('.') && ORDER.indexOf(layerOf(file, name)) > ORDER.indexOf(file.layer)),
  ).toEqual([]);
});

test('each library has one home', () => {
  const homeOf = (name) =>
    Object.entries(HOMES).find(([library]) => name === library || name.startsWith(`${library}/`))?.[1];
  expect(offenders(({ layer }, name) => ![undefined, layer].includes(homeOf(name)))).toEqual([]);
});

test('the pure folders touch no file, socket, process or recording', () => {
  const isImpure = (file, name) =>
    /^node:(fs|net|http|child_process)/.test(name) ||
    (name.startsWith('.') && ['store', 'tables', 'engine'].includes(layerOf(file, name)));
  expect(offenders((file, name) => PURE.includes(file.layer) && isImpure(file, name))).toEqual([]);
});

test('report/ is data in, text out: it takes only types from the folders that read files and recordings', () => {
  const readers = ['tables', 'store', 'transfer', 'scenario', 'traffic', 'engine', 'queries'];
  const loads = ({ code }, name) => code.replace(/^import type [^;]*;/gm, '').includes(`'${name}'`);
  const opens = (file, name) => name.startsWith('.') && readers.includes(layerOf(file, name)) && loads(file, name);
  expect(offenders((file, name) => file.layer === 'report' && opens(file, name))).toEqual([]);
  // The page reads its own script and styles.
  expect(offenders(({ layer }, name) => layer === 'report' && /^node:(fs|net|http|child_process)/.test(name))).toEqual([
    'report/html/page.ts: node:fs',
  ]);
});

test('index.ts exports a function for every command', async () => {
  const library = await import('../../src/index.ts');
  const { createProgram } = await import('../../src/cli/program.ts');
  const renamed = {
    describe: 'describeRecording',
    'git-setup': 'gitSetup',
    runs: 'listRuns',
    import: 'importTraffic',
    export: 'exportTraffic',
  };
  const names = createProgram({ description: '', version: '0' }).commands.map((command) => command.name());
  expect(names).toContain('replay');
  expect(names.filter((name) => typeof library[renamed[name] ?? name] !== 'function')).toEqual([]);
});

test('only store/ has SQL, and only cli/ prints or exits', () => {
  const having = (pattern, home) =>
    files.filter(({ code, layer }) => layer !== home && pattern.test(code)).map(({ path }) => path);
  expect(having(/\bSELECT .* FROM\b|\bINSERT INTO\b|recording\.sql\b/, 'store')).toEqual([]);
  expect(having(/\bconsole\.\w+\(|process\.(exit|stdout|stderr)/, 'cli')).toEqual([]);
});

test('the package depends on what the source imports, and on nothing else', () => {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const packages = files.flatMap(({ specifiers }) =>
    specifiers.flatMap((name) => name.match(/^(?!node:|\.)(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const declared = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !name.startsWith('@types/'));
  expect([...new Set(packages)].sort()).toEqual(declared.sort());
});
