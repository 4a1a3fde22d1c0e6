import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli/main.js');

/** A path in the reference data, for tests under test/reference only. */
export const reference = (path) => join(process.env.SAMEFACTS_REFERENCE ?? join(ROOT, '../shared/reference'), path);

/** Runs the built command. Never synchronous: the test's own loopback servers must keep answering. */
export function samefacts(args, { cwd = ROOT, env = {} } = {}) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    // NODE_PATH lets a scenario in a temporary folder import the SDKs installed here.
    env: { ...process.env, NODE_PATH: join(ROOT, 'node_modules'), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const finished = new Promise((resolve) => {
    child.on('close', (code, signal) => resolve({ code, signal, ...output, json: () => JSON.parse(output.stdout) }));
  });
  return Object.assign(finished, { child });
}

/** A temporary folder holding `files`. It is removed when the test ends, or by `remove` outside a test. */
export function workspace(files = {}, { shared = false } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'samefacts-'));
  const path = (name) => join(dir, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
    return path(name);
  };
  const remove = () => rmSync(dir, { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) write(name, content);
  if (!shared) onTestFinished(remove);
  return { dir, path, write, remove, run: (args, env = {}) => samefacts(args, { cwd: dir, env }) };
}
