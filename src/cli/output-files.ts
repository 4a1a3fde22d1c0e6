import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { InputError } from '../domain/errors.ts';
import { suggest } from '../domain/suggest.ts';
import { targetOf } from '../store/drafts.ts';
import { withRecording } from '../store/recording.ts';
import { writePieces } from '../transfer/formats/write-pieces.ts';
import { printNotes } from './print.ts';

type Inputs = (string | undefined)[];

export function formatOf(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

const refusal = (path: string, why: string): InputError =>
  new InputError(`--output ${path}: ${why}. Choose another path.`);

/** The same for every name and link of one file. */
function fileId(path: string | undefined): string | undefined {
  if (path === undefined || !existsSync(path)) return undefined;
  const stats = statSync(path, { bigint: true });
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

/** The files that a program names in quotes, as it does a table that it imports or a prompt that it reads itself. */
function quotedFiles(path: string | undefined): string[] {
  if (!path || !/\.([cm]?[jt]s|py)$/.test(path) || !fileId(path)) return [];
  const names = readFileSync(path, 'utf8').match(/(?<=['"])[^'"\n]+\.\w+(?=['"])/g) ?? [];
  return names.flatMap((name) => [resolve(dirname(path), name), name]);
}

/** Any word of a YAML or JSON scenario, outside its comments, may be a file. */
function wordsAsFiles(path: string): string[] {
  if (!/\.(ya?ml|json)$/.test(path) || !fileId(path)) return [];
  const words = readFileSync(path, 'utf8')
    .replace(/#.*/g, '')
    .split(/[\s"',:[\]{}]+/);
  return words.filter((word) => /\.\w+$/.test(word.slice(-10))).map((word) => resolve(dirname(path), word));
}

export function refuseInputs(paths: string[] = [], inputs: Inputs = [], why = 'this command reads that file'): void {
  if (paths.length === 0) return;
  const read = new Set([...inputs, ...inputs.flatMap(quotedFiles)].map(fileId).filter(Boolean));
  const taken = paths.find((path) => read.has(fileId(targetOf(path))));
  if (taken !== undefined) throw refusal(taken, why);
}

/** A recording alone is enough to compare or export, but its scenario's files must outlive that too. */
export async function refuseScenarioFiles(paths: string[] = [], recording: string): Promise<void> {
  if (!paths.some(fileId)) return;
  const studies = await withRecording(recording, 'read', ({ runs }) => runs.list().map(({ study }) => study));
  const scenarios = new Set(studies.flatMap(({ scenario }) => scenario ?? []));
  const files = [...scenarios].map((scenario) => resolve(dirname(recording), scenario));
  refuseInputs(paths, [...files, ...files.flatMap(wordsAsFiles)], "the recording's scenario reads that file");
}

function whyUnwritable(path: string): string | undefined {
  const target = targetOf(path);
  let nearest = target;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const stats = statSync(nearest);
  if (nearest === target && stats.isDirectory()) return `${resolve(nearest)} is a folder`;
  if (nearest !== target && !stats.isDirectory()) return `${nearest} is a file`;
  // A file is replaced by a draft that is written beside it.
  for (const place of stats.isFile() ? [nearest, dirname(nearest)] : [nearest]) {
    try {
      accessSync(place, constants.W_OK);
    } catch {
      return `${place} cannot be written to`;
    }
  }
  return undefined;
}

/** Refuses, before any long work, an `--output` that is one of `inputs`, is in none of `formats`, or cannot be written. */
export function checkOutputs(paths: string[] = [], { inputs, formats }: { inputs?: Inputs; formats?: string[] }): void {
  refuseInputs(paths, inputs);
  for (const path of paths) {
    if (formats && !formats.includes(formatOf(path))) {
      const endings = formats.map((format) => `.${format}`);
      const fix = suggest(extname(path).toLowerCase(), endings);
      throw new InputError(`--output ${path}: the file's ending picks the format. ${fix}`);
    }
    const fault = whyUnwritable(path);
    if (fault) throw refusal(path, fault);
  }
}

export async function writeOutput(path: string, text: string): Promise<void> {
  await writePieces(path, [text]);
  printNotes([`Wrote ${path}`]);
}
