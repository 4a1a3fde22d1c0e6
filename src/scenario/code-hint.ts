import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { sha256 } from '../domain/hash.ts';
import { type ParsedScenario, wordsOf } from './schema.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** A command's argument with another ending may be a log or an output, which the command itself changes. */
const SOURCE_OR_SETTINGS = /\.([cm]?[jt]sx?|py|rb|(ba|z)?sh|r|jl|go|php|pl|lua|java|jar|kts|json|ya?ml|toml|ini|md)$/i;
const SCRIPT_IMPORT = /(?:from|import|require)\s*\(?\s*['"](\.{1,2}\/[^'"]+)['"]/g;
const NAMED_IMPORT = /\bimport\s+([\w$\s{},*]+?)\s*from\s*['"]\.[^'"]+['"](?:\s*(?:with|assert)\s*\{[^}]*\})?;?\s*/g;
const PYTHON_IMPORT = /^\s*(?:from|import)\s+\.*([\w.]*)(?:\s+import\s+(\([^)]*\)|.*))?/gm;
const SETTINGS = /^\s*(?:export default|module\.exports\s*=)(?:.*[[({]$[\s\S]*?^[\])}])?.*\s*/m;
const CONFIGS = /^([ \t]*)(?:export )?(?:const |let )?configs\b.*\{$[\s\S]*?^\1\}.*$/m;
const LARGEST_SOURCE = 2_000_000;

const read = (path: string): string => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');

function isSourceFile(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= LARGEST_SOURCE;
  } catch {
    return false;
  }
}

function importsOf(path: string, text: string): string[] {
  const first = (...spellings: string[]): string | never[] =>
    spellings.map((name) => resolve(dirname(path), name)).find(isSourceFile) ?? [];
  if (path.endsWith('.py')) {
    return [...text.matchAll(PYTHON_IMPORT)]
      .flatMap(([, module = '', names]) => [module, ...(names?.match(/\w+/g) ?? []).map((name) => `${module}.${name}`)])
      .map((module) => `./${module.replaceAll('.', '/')}`)
      .flatMap((base) => first(`${base}.py`, `${base}/__init__.py`));
  }
  return [...(SCRIPT.test(path) ? text.matchAll(SCRIPT_IMPORT) : [])].flatMap(([, base = '']) => {
    const endings = ['.ts', '.js', '/index.ts', '/index.js'].map((ending) => base + ending);
    return first(
      ...[base, base.replace(/js$/, 'ts'), ...endings].filter((name) => /\.([cm]?[jt]sx?|json)$/.test(name)),
    );
  });
}

/** A scenario's text without the imports that only bring its questions or an aggregation rule. */
function withoutOtherImports(scenario: string): string {
  const uses = scenario.replace(NAMED_IMPORT, '').replace(/\/\*[\s\S]*?\*\/|(?<!\S)\/\/.*/g, '');
  const words = new Set(uses.replace(/\b(aggregation|questions)\b(\s*:\s*[\w$]+)?/g, '').match(/[\w$]+/g));
  return scenario.replace(NAMED_IMPORT, (statement, names: string) =>
    names.match(/[\w$]+(?=\s*(?:[,}]|$))/g)?.some((name) => words.has(name)) ? statement : '',
  );
}

/**
 * A hash of what looks like the pipeline's code: its functions, the scenario's helpers, and the local files that they
 * seem to import. It is only a hint, for naming the factor `code` and for warnings. What code does is known by running it.
 */
export function codeHint(
  pipeline: ParsedScenario['pipeline'],
  stages: unknown[],
  file: string | undefined,
  folder: string,
): string | undefined {
  if (pipeline === undefined) return undefined;
  const isCommand = typeof pipeline === 'object';
  const words = isCommand ? wordsOf(pipeline) : [pipeline].filter((word) => typeof word === 'string');
  const named = words.filter((word, at) => at === 0 || SOURCE_OR_SETTINGS.test(word));
  const files = new Set(named.map((word) => resolve(folder, word)).filter(isSourceFile));
  const texts = [...(isCommand ? words.slice(1) : [pipeline]), ...stages].map(String);
  if (file && (typeof pipeline === 'function' || stages.length > 0)) {
    const scenario = withoutOtherImports(read(file));
    texts.push(scenario.replace(SETTINGS, '').replace(CONFIGS, ''));
    for (const imported of importsOf(file, scenario)) files.add(imported);
  }
  for (const path of files) {
    if (path === file) continue;
    texts.push(read(path));
    for (const imported of importsOf(path, texts.at(-1) ?? '')) files.add(imported);
  }
  return sha256(JSON.stringify(texts.map((text) => text.replaceAll('\r\n', '\n'))));
}
