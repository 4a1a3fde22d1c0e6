// Node 20 takes about half a millisecond to load a module, and `check` needs 500. So the package ships a few chunks.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { build } from 'rolldown';

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** What every command loads. Only the parts in use are taken. */
const BUNDLED = [
  ...['zod', 'msw', '@mswjs/interceptors', 'commander', 'p-limit', 'jsonc-parser'],
  ...['fast-string-width', 'fast-wrap-ansi', 'damerau-levenshtein', 'string-similarity-js'],
];
/** Its handler goes into the user's own MSW server, so it is made by the installed MSW. */
const FOR_USERS = /evidence-handler\.js$/;

/** A pipeline's Node process loads these, for its clock. */
const FOR_CHILDREN = ['engine/clock/patch-date', 'engine/clock/running-clock'];
/** Modules that are found by their path: the package's entry points, the commands, and what threads start from. */
const ENTRIES = /^((?!kinds|providers)\w+\/)?index$|^cli\/(main|commands\/[\w-]+)$|-thread$/;
/** Each of these loads only what it imports, and in few files. The rest is split as the bundler sees fit. */
const KEPT_LIGHT = [
  ...['cli/main', 'scoring/index', 'guards/index', 'capture/index', 'cli/commands/check', 'store/read-ahead-thread'],
  ...FOR_CHILDREN,
];

const slashed = (path) => path.split(sep).join('/');

/** A module's `import.meta.url` stays that of its own place in the tree, where its neighbours and other files are. */
const keepPlaces = (from) => ({
  name: 'keep-places',
  transform(code, id) {
    const place = slashed(relative(from, id));
    return place.startsWith('..') ? null : code.replaceAll('import.meta.url', `PLACE_OF(${JSON.stringify(place)})`);
  },
  renderChunk: (code, { fileName }) =>
    code.replace(/PLACE_OF\("(.*?)"\)/g, (_, place) => {
      const path = posix.relative(posix.dirname(fileName), place);
      return `new URL(${JSON.stringify(`./${path}`)}, import.meta.url).href`;
    }),
});

/** Names a module's chunk after those of `KEPT_LIGHT` that import it. */
function chunkNamer(from) {
  let reached;
  const importsOf = (entry, graph) => {
    const ids = new Set([resolve(from, `${entry}.js`)]);
    for (const id of ids) for (const next of graph.getModuleInfo(id)?.importedIds ?? []) ids.add(next);
    return ids;
  };
  return (id, graph) => {
    reached ??= KEPT_LIGHT.map((entry) => importsOf(entry, graph));
    const users = KEPT_LIGHT.filter((_, at) => reached[at].has(id));
    // The program awaits its command, which would in turn await a chunk that held the program.
    if (users.length === 0 || id === resolve(from, 'cli/main.js')) return null;
    return users.map((entry) => posix.basename(entry.replace('/index', ''))).join('+');
  };
}

function licences(modules) {
  const folders = new Set(modules.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(slashed(id))?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
    return `${name} ${version}\n\n${file ? readFileSync(join(folder, file), 'utf8') : license}`;
  });
  return texts.join('\n\n---\n\n');
}

function isExternal(specifier, importer = '') {
  const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
  if (!(name in { ...dependencies, ...peerDependencies })) return false;
  return !BUNDLED.includes(name) || FOR_USERS.test(importer);
}

export async function bundle(from, to) {
  const modules = readdirSync(from, { recursive: true }).flatMap((path) => /^(.*)\.js$/.exec(slashed(path))?.[1] ?? []);
  const entries = [...modules.filter((name) => ENTRIES.test(name)), ...FOR_CHILDREN];
  const { output } = await build({
    input: Object.fromEntries(entries.map((name) => [name, resolve(from, `${name}.js`)])),
    platform: 'node',
    preserveEntrySignatures: 'allow-extension',
    resolve: { mainFields: ['module', 'main'] },
    external: isExternal,
    plugins: [keepPlaces(resolve(from))],
    output: {
      dir: to,
      chunkFileNames: 'chunks/[name]-[hash].js',
      keepNames: true,
      comments: { jsdoc: false, annotation: false },
      codeSplitting: {
        includeDependenciesRecursively: false,
        groups: [{ name: chunkNamer(from), debugName: 'light' }],
      },
    },
  });
  writeFileSync(join(to, 'THIRD-PARTY-LICENSES.txt'), licences(output.flatMap(({ moduleIds = [] }) => moduleIds)));
}
