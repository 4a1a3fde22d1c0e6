import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { sha256 } from '../../domain/hash.ts';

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

/** A scenario's helpers stand above its default export. Its configurations are factors of their own, not code. */
function withoutSettings(scenario: string): string {
  const above = scenario.split(/^\s*(?:export default|module\.exports\s*=)/m)[0] ?? '';
  return above.replace(/^([ \t]*)(?:export )?(?:const |let )?configs\b.*\{$[\s\S]*?^\1\}.*$/m, '');
}

export interface Code {
  /** The scenario's own file, where the pipeline is a function in it. */
  scenario?: string | undefined;
  /** The files that the pipeline starts from; words that name no file are skipped. */
  files: string[];
  /** Functions and command words. */
  texts: unknown[];
}

/** A hash of the pipeline's code: its functions, and the local files that they import. Packages are not followed. */
export function codeHash({ scenario, files, texts }: Code): string {
  const seen = new Set([...(scenario ? [scenario] : []), ...files.filter(isSourceFile)]);
  const sources = texts.map(String);
  for (const path of seen) {
    const text = readFileSync(path, 'utf8');
    sources.push(path === scenario ? withoutSettings(text) : text);
    for (const imported of importsOf(path, text)) seen.add(imported);
  }
  // A checkout with other line ends has the same code.
  return sha256(JSON.stringify(sources.map((source) => source.replaceAll('\r\n', '\n'))));
}
