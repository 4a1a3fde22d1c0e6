import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Step } from '../../analysis/report.ts';
import { commandLine, typedPath } from '../../domain/command-line.ts';
import { InputError, messageOf } from '../../domain/errors.ts';
import { suggest } from '../../domain/suggest.ts';
import { isInGit } from '../git-setup.ts';
import { TEMPLATES, type Template } from './templates.ts';

export interface InitOptions {
  /** `starter`, the default, or `forecaster`. */
  template?: string | undefined;
  /** `binary`, the default, for forecasts; or `text` for question answering. */
  kind?: string | undefined;
}

export interface NewScenario {
  schemaVersion: 1;
  template: string;
  description: string;
  note: string;
  files: string[];
  next: Step[];
}

function filesOf({ name, generate }: Template): [path: string, text: string][] {
  const folder = fileURLToPath(new URL(`templates/${name}`, import.meta.url));
  const copied = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [relative(folder, path).replace(/\.ts\.txt$/, '.ts'), readFileSync(path, 'utf8')]);
  const files: Record<string, string> = { ...Object.fromEntries(copied), ...generate?.() };
  return Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1));
}

function writeAllOrNone(files: [path: string, text: string][]): void {
  const taken = files.map(([path]) => path).filter((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken.length > 0) {
    const names = taken.map(typedPath).join(', ');
    throw new InputError(`init never overwrites, and found ${names}. Name a new folder: samefacts init <dir>`);
  }
  const written: string[] = [];
  try {
    for (const [path, text] of files) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text, { flag: 'wx' });
      written.push(path);
    }
  } catch (error) {
    for (const path of written) rmSync(path);
    throw error;
  }
}

function chooseTemplate({ template = 'starter', kind }: InitOptions): Template {
  const names = TEMPLATES.map(({ name }) => name);
  const named = TEMPLATES.find(({ name }) => name === template);
  if (!named) throw new InputError(`--template: unknown template "${template}". ${suggest(template, names)}`);
  if (kind === undefined || kind === named.kind) return named;
  const ofKind = TEMPLATES.find((one) => one.kind === kind);
  if (!ofKind)
    throw new InputError(
      `--kind: there is no starter for "${kind}". Use binary or text, and then set kind in the scenario.`,
    );
  if (template === 'starter') return ofKind;
  throw new InputError(`--template ${template} is for ${named.kind} questions. Leave out --kind or --template.`);
}

/** Writes a scenario that the user can run and then edit. */
export async function init(folder = '.', options: InitOptions = {}): Promise<NewScenario> {
  const template = chooseTemplate(options);
  const files = filesOf(template).map(([path, text]): [string, string] => [join(folder, path), text]);
  try {
    writeAllOrNone(files);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${folder}: ${messageOf(cause)}. Name a folder that you can write to.`, { cause });
  }
  const step = (command: string, why: string): Step => ({
    why,
    command: commandLine(command, typedPath(join(folder, 'scenario.ts'))),
  });
  const gitStep = {
    why: 'Have Git diff the recording in words, and merge it:',
    command: commandLine('git-setup', typedPath(join(folder, 'recording.db'))),
  };
  return {
    schemaVersion: 1,
    template: template.name,
    description: template.description,
    note: template.note,
    files: files.map(([path]) => typedPath(path)),
    next: [
      ...(template.setUp ? [template.setUp] : []),
      step('record', 'Run the baseline and freeze its evidence:'),
      step('replay', 'Compare every configuration on that evidence:'),
      step('check', 'Hold to the result in CI, offline:'),
      ...(isInGit(folder) ? [gitStep] : []),
    ],
  };
}
