import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type { Jiti } from 'jiti';
import { typedPath } from '../domain/command-line.ts';
import { InputError, SamefactsError } from '../domain/errors.ts';
import type { Pipeline } from '../domain/pipeline.ts';
import { describeThrown } from './thrown-at.ts';

export type Exports = Record<string, unknown>;

const ENTRY_POINTS = ['scoring', 'guards', 'forecaster', 'simulation'];
/** Node gives these while linking, before any of the module has run. */
const NEEDS_TRANSFORM =
  /^ERR_(MODULE_NOT_FOUND|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|IMPORT_ASSERTION|IMPORT_ATTRIBUTE)/;

const ownModule = (path: string): string =>
  fileURLToPath(new URL(`../${path}${extname(import.meta.url)}`, import.meta.url));

/** `samefacts` means the running copy, so a scenario loads in a folder where nothing is installed. */
export async function jitiFactory(): Promise<(from: string) => Jiti> {
  const { createJiti } = await import('jiti');
  const entries = ENTRY_POINTS.map((name) => [`samefacts/${name}`, ownModule(`${name}/index`)]);
  const alias = { ...Object.fromEntries(entries), samefacts: ownModule('index') };
  return (from) => createJiti(from, { alias, moduleCache: false, interopDefault: false });
}

async function transformAndImport(path: string): Promise<Exports> {
  return (await jitiFactory())(import.meta.url).import(path);
}

async function load(path: string, modifiedAt: number): Promise<Exports> {
  if (extname(path) !== '.mjs') return transformAndImport(path);
  try {
    return await import(`${pathToFileURL(path)}?${modifiedAt}`);
  } catch (error) {
    if (NEEDS_TRANSFORM.test((error as NodeJS.ErrnoException | undefined)?.code ?? '')) return transformAndImport(path);
    throw error;
  }
}

/** The globals that loading users' modules has added, which an isolated trial must not find set. */
export const addedGlobals: Set<PropertyKey> = new Set();

/** A user's TypeScript or JavaScript module. */
export async function importModule(path: string): Promise<Exports> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InputError(`No file at ${typedPath(path)}. Check the path.`);
  // Node would turn each accent of a Windows-1252 prompt into U+FFFD without a word.
  if (!isUtf8(readFileSync(path))) throw new InputError(`${typedPath(path)} is not UTF-8. Save it as UTF-8.`);
  const globals = new Set(Reflect.ownKeys(globalThis));
  try {
    const exports = await load(path, stats.mtimeMs);
    for (const name of Reflect.ownKeys(globalThis)) if (!globals.has(name)) addedGlobals.add(name);
    return exports;
  } catch (error) {
    if (error instanceof SamefactsError) throw error;
    throw new InputError(`${typedPath(path)} failed to load: ${describeThrown(error)}\nMend that, and run again.`, {
      cause: error,
    });
  }
}

/** The default export, or the whole of a CommonJS module that has none. */
export function defaultOf(exports: Exports): unknown {
  return typeof exports === 'object' && 'default' in exports ? exports.default : exports;
}

export function pipelineOf(exports: Exports): Pipeline | undefined {
  return [defaultOf(exports), exports.pipeline].find(
    (candidate): candidate is Pipeline => typeof candidate === 'function',
  );
}
