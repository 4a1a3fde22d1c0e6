import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { sha256 } from '../domain/hash.ts';
import { type ScenarioParts, scenarioParts } from './scenario-parts.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const RELATIVE_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;
const PYTHON_IMPORT = /^\s*(?:from|import)\s+\.*([\w.]+)/gm;
const LARGEST_SOURCE = 2_000_000;

function isSourceFile(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE;
  } catch {
    return false;
  }
}

function importsOf(path: string, text: string): string[] {
  const isPython = path.endsWith('.py');
  if (!isPython && !SCRIPT.test(path)) return [];
  return [...text.matchAll(isPython ? PYTHON_IMPORT : RELATIVE_IMPORT)].flatMap(([, name = '']) => {
    const base = resolve(dirname(path), isPython ? name.replaceAll('.', '/') : name);
    const spellings = isPython
      ? [`${base}.py`, `${base}/__init__.py`]
      : [
          base,
          base.replace(/js$/, 'ts'),
          ...['.ts', '.js', '/index.ts', '/index.js'].map((ending) => base + ending),
        ].filter((file) => SCRIPT.test(file) || file.endsWith('.json'));
    return spellings.find(isSourceFile) ?? [];
  });
}

export interface Code {
  /** The scenario's own file, where the pipeline is a function in it. */
  scenario?: string | undefined;
  /** The files that the pipeline starts from; words that name no file are skipped. */
  files: string[];
  /** Functions and command words. */
  texts: unknown[];
}

/** Of some texts, some files, and the local files that those import. Packages are not followed. */
function hashOf(texts: string[], files: string[], scenario?: string): string {
  const [sources, seen] = [[...texts], new Set(files)];
  for (const path of seen) {
    if (path === scenario) continue;
    const text = readFileSync(path, 'utf8');
    sources.push(text);
    for (const imported of importsOf(path, text)) seen.add(imported);
  }
  // A checkout with other line ends has the same code.
  return sha256(JSON.stringify(sources.map((source) => source.replaceAll('\r\n', '\n'))));
}

const partsOf = (scenario: string): ScenarioParts =>
  scenarioParts(readFileSync(scenario, 'utf8').replaceAll('\r\n', '\n'));

/** A hash of the pipeline's code: its functions, and the local files that they may use. */
export function codeHash({ scenario, files, texts }: Code): string {
  if (!scenario) return hashOf(texts.map(String), files.filter(isSourceFile));
  const { pipeline, helpers } = partsOf(scenario);
  const used = [...files.filter(isSourceFile), ...importsOf(scenario, pipeline)];
  return hashOf([...texts.map(String), helpers], used, scenario);
}

/** A short hash of the files that a scenario imports its aggregation rules from, if it does. */
export function ruleFilesHash(scenario: string): string | undefined {
  const files = importsOf(scenario, partsOf(scenario).rules);
  return files.length > 0 ? hashOf([], files, scenario).slice(0, 12) : undefined;
}
