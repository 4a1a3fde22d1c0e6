import { existsSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { InputError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { suggest } from '../../domain/suggest.ts';
import { validate } from '../../domain/validate.ts';
import { type GuardsSpec, guardListsSchema } from '../../guards/guards-schema.ts';
import { defaultOf, importModule } from '../../scenario/import-module.ts';
import { parseJson } from '../../tables/text/parse-json.ts';
import { parseYaml } from '../../tables/text/parse-yaml.ts';
import { readText } from '../../tables/text/read-text.ts';

const BUILT_IN = ['default', 'phrases'];

async function contentOf(path: string): Promise<unknown> {
  const ending = extname(path).toLowerCase();
  if (ending === '.json') return parseJson(readText(path), path);
  if (ending === '.yaml' || ending === '.yml') return parseYaml(readText(path), path);
  if (!/^\.[cm]?[jt]s$/.test(ending)) {
    throw new InputError(`--guard ${path}: give a .ts, .js, .mjs, .yaml or .json file.`);
  }
  return defaultOf(await importModule(resolve(path)));
}

/** The guards in a file's value: one scanner, a list of them, a `guards` object, or a scenario that has one. */
function guardsIn(content: unknown, path: string): unknown {
  if (typeof content === 'function') {
    const isNameless = /^$|default/.test(content.name);
    return { scanners: [{ scanner: content, name: isNameless ? basename(path, extname(path)) : content.name }] };
  }
  if (Array.isArray(content)) return { scanners: content };
  if (isRecord(content) && 'scanner' in content) return { scanners: [content] };
  if (isRecord(content) && content.guards) return content.guards;
  if (isRecord(content) && ('scanners' in content || 'policies' in content)) return content;
  throw new InputError(
    `--guard ${path}: no guard was found. Its default export or content must be a function from text to a score, ` +
      'a list of scanners, { policies, scanners }, or a scenario with guards at its top level.',
  );
}

/** `source` is the name of a built-in scanner, or a file. */
export async function loadGuards(source: string): Promise<GuardsSpec> {
  if (BUILT_IN.includes(source)) return validate(guardListsSchema, { scanners: [source] }, source);
  if (!existsSync(source)) {
    const fix = /[./\\]/.test(source) ? 'Check the path.' : `${suggest(source, BUILT_IN)} A judge is set up in a file.`;
    throw new InputError(`--guard ${source}: there is no such file or built-in scanner. ${fix}`);
  }
  return validate(guardListsSchema, guardsIn(await contentOf(source), source), source);
}
