import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { quoted, typedPath } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import { isScenarioPath } from '../scenario/load-scenario.ts';

export interface GitSetup {
  schemaVersion: 1;
  /** The `.gitattributes` file beside the recording, which is to be committed. */
  attributes: string;
  /** What was set in this clone's own configuration. */
  config: Record<string, string>;
}

const git = (folder: string, ...words: string[]): boolean => spawnSync('git', words, { cwd: folder }).status === 0;

export const isInGit = (folder: string): boolean => git(folder, 'rev-parse', '--show-toplevel');

function addAttributes(recording: string): string {
  const path = join(dirname(recording), '.gitattributes');
  const pattern = `/${basename(recording).replace(/[*?[\\]/g, '\\$&')}`;
  const line = `${/[\s"]/.test(pattern) ? JSON.stringify(pattern) : pattern} -text diff=samefacts merge=samefacts`;
  const lines = (existsSync(path) ? readFileSync(path, 'utf8') : '').split(/\r?\n/);
  if (!lines.includes(line)) appendFileSync(path, `${lines.at(-1) === '' ? '' : '\n'}${line}\n`);
  return path;
}

/** Has `git diff` show a recording in words, and `git merge` merge it. Git does not share its settings, so each clone needs this once. */
export async function gitSetup(recording: string): Promise<GitSetup> {
  const folder = dirname(recording);
  if (isScenarioPath(recording)) throw new InputError(`${recording} is a scenario. Give the path of its recording.`);
  if (!isInGit(folder))
    throw new InputError(
      `${typedPath(folder) || 'This folder'} is not in a Git repository. Check the path, or run \`git init\`.`,
    );
  // Git runs these at the top of the repository, where npx may not find this package.
  const samefacts = `node ${quoted(fileURLToPath(new URL('../cli/main.js', import.meta.url)))}`;
  const config = {
    'diff.samefacts.textconv': `${samefacts} describe`,
    'merge.samefacts.driver': `${samefacts} merge %B --into %A --ours`,
  };
  for (const [key, value] of Object.entries(config)) {
    if (!git(folder, 'config', '--local', key, value))
      throw new InputError(`Git could not set ${key}. Check that you may write to this repository.`);
  }
  return { schemaVersion: 1, attributes: typedPath(addAttributes(recording)), config };
}
