import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Loading, ModuleScope, ModuleSources } from './module-sources.ts';
import { outsideSandbox, type Sandbox } from './sandbox.ts';

interface Evaluation {
  module: { exports: unknown };
  isCommonJs: boolean;
  /** Undefined once it has ended, and for a module that cannot wait. */
  pending?: Promise<unknown> | undefined;
  imports: Set<Evaluation>;
}

function waitsFor(one: Evaluation, other: Evaluation, seen = new Set<Evaluation>()): boolean {
  if (one === other) return true;
  if (seen.has(one) || !one.pending) return false;
  seen.add(one);
  return [...one.imports].some((next) => waitsFor(next, other, seen));
}

/** One trial's copy of the user's own modules. Packages are loaded once, for all trials. */
export class FreshModules {
  readonly #sources: ModuleSources;
  readonly #sandbox: Sandbox;
  readonly #evaluations = new Map<string, Evaluation>();

  constructor(sources: ModuleSources, sandbox: Sandbox) {
    this.#sources = sources;
    this.#sandbox = sandbox;
  }

  async import(file: string, importer?: Evaluation): Promise<unknown> {
    const evaluation = this.#evaluate(file, 'import');
    // In a cycle, the importer gets the exports as far as they have come.
    if (!importer || !waitsFor(evaluation, importer)) {
      importer?.imports.add(evaluation);
      await evaluation.pending;
    }
    const { exports } = evaluation.module;
    return evaluation.isCommonJs ? { ...(exports as object), default: exports } : exports;
  }

  #evaluate(file: string, loading: Loading): Evaluation {
    const known = this.#evaluations.get(file);
    if (known) return known;
    const { isCommonJs, run } = this.#sources.compiled(file, loading);
    const evaluation: Evaluation = { module: { exports: {} }, isCommonJs, imports: new Set() };
    this.#evaluations.set(file, evaluation);
    const start = (): unknown => run(this.#scopeOf(file, evaluation));
    if (loading === 'require') start();
    else
      evaluation.pending = Promise.resolve()
        .then(start)
        .then(() => (evaluation.pending = undefined));
    return evaluation;
  }

  #scopeOf(file: string, evaluation: Evaluation): ModuleScope {
    const { global, setInterval } = this.#sandbox;
    return {
      module: evaluation.module,
      exports: evaluation.module.exports,
      require: this.#requireAt(file),
      __filename: file,
      __dirname: dirname(file),
      jitiImport: async (specifier) => {
        const target = this.#sources.resolve(String(specifier), file, 'import');
        if ('file' in target) return this.import(target.file, evaluation);
        return this.#confined(specifier, await outsideSandbox(target.shared));
      },
      jitiESMResolve: this.#sources.jitiOf(file).esmResolve,
      globalThis: global,
      global,
      setInterval,
    };
  }

  #requireAt(file: string): ModuleScope['require'] {
    const require = (specifier: string): unknown => {
      const target = this.#sources.resolve(specifier, file, 'require');
      if ('file' in target) return this.#evaluate(target.file, 'require').module.exports;
      return this.#confined(specifier, outsideSandbox(target.shared));
    };
    return Object.assign(require, { resolve: this.#sources.jitiOf(file).resolve, cache: {} });
  }

  /** `createRequire` would lead back to the modules that all trials share. */
  #confined(specifier: string, exports: unknown): unknown {
    if (specifier !== 'node:module' && specifier !== 'module') return exports;
    const createRequire = (from: string | URL): unknown =>
      this.#requireAt(String(from).startsWith('file:') ? fileURLToPath(from) : String(from));
    const confined = { ...(exports as object), createRequire };
    return { ...confined, default: confined };
  }
}
