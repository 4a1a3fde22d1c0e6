import { basename, isAbsolute, relative, resolve } from 'node:path';
import { sha256 } from '../../domain/hash.ts';
import type { HeaderMap } from '../../domain/http.ts';
import { canonicalJson } from '../../domain/json.ts';
import { credentialsInCommand } from '../../evidence/command-credentials.ts';
import { isCredentialHeader, type RedactionRules } from '../../evidence/credential-names.ts';
import { type Launch, MCP_ORIGIN } from './message.ts';

const INTERPRETER = /^(node|python|bun|deno|uvx?|npx|tsx)[\d.]*(\.exe|\.cmd)?$/i;
const SCRIPT = /\.([cm]?[jt]s|py)$/;
const LABEL = /^[\w@./-]{1,80}$/;

const isCredential = (name: string): boolean => isCredentialHeader(name.toLowerCase(), []);

/** A word of a command, or a variable's value, without what changes from one machine or one user to the next. */
function portable(word: string, cwd: string, folder: string): string {
  if (isAbsolute(word) || word.startsWith('.') || (SCRIPT.test(word) && LABEL.test(word)))
    return relative(folder, resolve(cwd, word))
      .replaceAll('\\', '/')
      .replace(/^(\.\.\/)+/, '');
  if (word.includes('://') && URL.canParse(word)) {
    const { protocol, host, pathname, searchParams } = new URL(word);
    return `${protocol}//${host}${pathname} ${[...searchParams].filter(([name]) => !isCredential(name))}`;
  }
  const [, name, value = ''] = word.match(/^([\w-]+)[=:](.*)/s) ?? [];
  if (name === undefined) return word;
  return isCredential(name) ? name : `${name}=${portable(value, cwd, folder)}`;
}

/**
 * Where a stdio server's requests are filed. Two servers that differ in any setting never share an answer, and the
 * settings go in as a hash, since any of them may be a secret.
 */
export function stdioAddress({ command, cwd, env, client }: Launch, folder: string): string {
  const [program = '', ...args] = command;
  const followsCredential = (at: number): boolean =>
    /^-[\w-]+$/.test(args[at - 1] ?? '') && isCredential(args[at - 1] ?? '');
  const words = [
    basename(program).match(INTERPRETER)?.[1] ?? portable(program, cwd, folder),
    ...args.filter((_, at) => !followsCredential(at)).map((word) => portable(word, cwd, folder)),
  ];
  const settings = Object.entries(env)
    .filter(([name, value]) => value !== client.env[name] && name !== 'PATH' && !isCredential(name))
    .map(([name, value = '']) => `${name}=${portable(value, cwd, folder)}`);
  const place = cwd === client.cwd ? undefined : portable(cwd, cwd, folder);
  const label = words.find((word) => LABEL.test(word) && (SCRIPT.test(word) || /mcp|server/i.test(word))) ?? words[0];
  const hash = sha256(canonicalJson({ words, settings: settings.sort(), place })).slice(0, 8);
  return `${MCP_ORIGIN}/stdio/${encodeURIComponent(basename(label ?? ''))}-${hash}`;
}

export function httpAddress(url: string): string {
  const { host, pathname, search } = new URL(url);
  return `${MCP_ORIGIN}/${host}${pathname}${search}`;
}

/** A stdio server's keys, as headers, so that they are redacted from its answers as any request's are. */
export function credentialHeaders({ command, env }: Launch, rules: RedactionRules): HeaderMap {
  const variables = Object.entries(env).flatMap(([name, value]) => (isCredential(name) ? `${name}=${value}` : []));
  const credentials = credentialsInCommand([...command, ...variables], rules);
  return Object.fromEntries(credentials.map((value, at) => [`x-api-key-${at + 1}`, value]));
}
