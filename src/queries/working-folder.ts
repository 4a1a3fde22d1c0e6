import { existsSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { quoted } from '../domain/command-line.ts';

/** The working folder, for a shell's `cd`. In a git repository it is given from the top, to hold in every clone. */
export function workingFolder(): string {
  const here = process.cwd();
  for (let top = here; top !== dirname(top); top = dirname(top)) {
    if (!existsSync(join(top, '.git'))) continue;
    const below = relative(top, here).replaceAll(sep, '/');
    return `"$(git rev-parse --show-toplevel)"${below && quoted(`/${below}`)}`;
  }
  return quoted(here.replaceAll(sep, '/'));
}
