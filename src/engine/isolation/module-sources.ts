import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runInThisContext } from 'node:vm';
import type { Jiti } from 'jiti';

/** A module is loaded by `import`, which may wait, or by `require`, which may not. */
export type Loading = 'import' | 'require';

/** What a module's code is given. `jitiImport` and `jitiESMResolve` are what jiti turns `import` into. */
export interface ModuleScope {
  module: { exports: unknown };
  exports: unknown;
  require(specifier: string): unknown;
  __filename: string;
  __dirname: string;
  jitiImport(specifier: string): Promise<unknown>;
  jitiESMResolve: Jiti['esmResolve'];
  globalThis: object;
  global: object;
  setInterval: typeof setInterval;
}

/** Where an import leads: to a file that each trial evaluates for itself, or to a module that all trials share. */
export type Target = { file: string } | { shared(): unknown };

export interface Compiled {
  isCommonJs: boolean;
  run(scope: ModuleScope): unknown;
}

const SCOPE = 'module,exports,require,__filename,__dirname,jitiImport,jitiESMResolve,globalThis,global,setInterval';
const SOURCE = /\.([cm]?[jt]sx?|json)$/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

function remembered<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  if (!cache.has(key)) cache.set(key, make());
  return cache.get(key) as Value;
}

/** Finds and compiles the user's own modules once, so that a trial pays only for evaluating them. */
export class ModuleSources {
  readonly #jitiAt: (file: string) => Jiti;
  readonly #freshPackages: readonly string[];
  readonly #jitis = new Map<string, Jiti>();
  readonly #targets = new Map<string, Target>();
  readonly #shared = new Map<string, unknown>();
  readonly #compiled = new Map<string, Compiled>();

  constructor(jitiAt: (file: string) => Jiti, freshPackages: readonly string[]) {
    this.#jitiAt = jitiAt;
    this.#freshPackages = freshPackages;
  }

  jitiOf(file: string): Jiti {
    return remembered(this.#jitis, file, () => this.#jitiAt(file));
  }

  resolve(specifier: string, from: string, loading: Loading): Target {
    return remembered(this.#targets, `${loading} ${from} ${specifier}`, () => {
      const jiti = this.jitiOf(from);
      const load = (): unknown => (loading === 'import' ? jiti.import(specifier) : jiti(specifier));
      const shared = (name: string): Target => ({ shared: () => remembered(this.#shared, `${loading} ${name}`, load) });
      if (isBuiltin(specifier) || /^(data:|samefacts(\/|$))/.test(specifier)) return shared(specifier);
      const file = loading === 'import' ? fileURLToPath(jiti.esmResolve(specifier)) : jiti.resolve(specifier);
      return this.#isOwn(specifier, from, file) ? { file } : shared(file);
    });
  }

  compiled(file: string, loading: Loading): Compiled {
    return remembered(this.#compiled, `${loading} ${file}`, () => {
      const source = readFileSync(file, 'utf8').replace(/^\ufeff?(#!.*)?/, '');
      if (file.endsWith('.json')) return { isCommonJs: false, run: ({ module }) => (module.exports = jsonOf(source)) };
      return asCommonJs(source, file) ?? this.#transformed(source, file, loading === 'import');
    });
  }

  #transformed(source: string, filename: string, async: boolean): Compiled {
    const code = this.jitiOf(filename).transform({ source, filename, ts: /\.[cm]?tsx?$/.test(filename), async });
    const [, failure] = /^exports\.__JITI_ERROR__ = (.*)/.exec(code) ?? [];
    if (failure) throw new SyntaxError(`${JSON.parse(failure).message} (${filename}:${JSON.parse(failure).line})`);
    const isCommonJs = source.includes('__esModule') || !code.includes('__esModule');
    return { isCommonJs, run: compile(code, filename, async) };
  }

  #isOwn(specifier: string, from: string, file: string): boolean {
    if (!SOURCE.test(file)) return false;
    if (!file.includes('node_modules')) return true;
    if (/^(\.|#|file:)/.test(specifier) || isAbsolute(specifier)) return from.includes('node_modules');
    return this.#freshPackages.includes(PACKAGE_NAME.exec(specifier)?.[0] ?? '');
  }
}

/** On one line, to keep line numbers; and in a function of its own, which may declare the scope's names again. */
function compile(code: string, filename: string, async: boolean): Compiled['run'] {
  return runInThisContext(`({${SCOPE}}) => (${async ? 'async ' : ''}function () { ${code}\n}).call(exports)`, {
    filename,
  });
}

/** CommonJS runs as it was written, since it may not be strict. Undefined for any other source. */
function asCommonJs(source: string, file: string): Compiled | undefined {
  if (!/\.c?js$/.test(file) || /\bimport\s*\(/.test(source)) return undefined;
  try {
    return { isCommonJs: true, run: compile(source, file, false) };
  } catch {
    return undefined;
  }
}

/** JSON is imported by its default, and required whole. */
function jsonOf(source: string): unknown {
  const value: unknown = JSON.parse(source);
  const isOpen = typeof value === 'object' && value !== null && !('default' in value);
  return isOpen ? Object.defineProperty(value, 'default', { value }) : value;
}
