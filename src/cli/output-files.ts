import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { InputError, messageOf } from '../domain/errors.ts';
import { suggest } from '../domain/suggest.ts';
import { REPORT_FORMATS } from '../report/formats.ts';

export function endingOf(path: string): string {
  return extname(path).toLowerCase();
}

function whyUnwritable(path: string): string | undefined {
  let nearest = resolve(path);
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const isFolder = statSync(nearest).isDirectory();
  if (nearest === resolve(path) ? isFolder : !isFolder) return `${nearest} is a ${isFolder ? 'folder' : 'file'}`;
  try {
    accessSync(nearest, constants.W_OK);
    return undefined;
  } catch {
    return `${nearest} cannot be written to`;
  }
}

/**
 * Refuses, before any long work, an `--output` of no known format, one that cannot be written, and one that would
 * overwrite one of the command's own `inputs`.
 */
export function checkOutputs(
  paths: string[] = [],
  {
    inputs = [],
    endings = REPORT_FORMATS.map((format) => `.${format}`),
  }: { inputs?: string[]; endings?: string[] } = {},
): void {
  for (const path of paths) {
    const place = `--output ${path}`;
    if (!endings.includes(endingOf(path))) {
      throw new InputError(`${place}: the file's ending picks the format. ${suggest(endingOf(path), endings)}`);
    }
    const fault = inputs.some((input) => resolve(input) === resolve(path))
      ? 'this command reads that file'
      : whyUnwritable(path);
    if (fault) throw new InputError(`${place}: ${fault}. Choose another path.`);
  }
}

/** Writes a file and any folders above it. */
export function writeOutput(path: string, text: string): void {
  try {
    mkdirSync(dirname(resolve(path)), { recursive: true });
    writeFileSync(path, text);
  } catch (cause) {
    throw new InputError(`--output ${path}: ${messageOf(cause)}. Choose another path.`, { cause });
  }
  process.stderr.write(`Wrote ${path}\n`);
}
