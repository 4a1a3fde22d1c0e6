#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { EXIT, messageOf, SamefactsError } from '../domain/errors.ts';
import { createProgram } from './program.ts';

const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

async function fail(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const [{ printNotes }, { KnownSecrets }] = await Promise.all([
    import('./print.ts'),
    import('../evidence/known-secrets.ts'),
  ]);
  const isExpected = error instanceof Error && 'exitCode' in error;
  const message = isExpected
    ? error.message
    : `${messageOf(error)}\nSet SAMEFACTS_DEBUG=1 to see where this came from.`;
  const trace = process.env.SAMEFACTS_DEBUG ? `\n${(await import('node:util')).inspect(error)}` : '';
  printNotes([new KnownSecrets([], process.env).scrubber.text(message + trace)], 'samefacts: ');
  return isExpected ? (error as SamefactsError).exitCode : EXIT.usage;
}

function checkNode(): void {
  const oldest: string = manifest.engines.node.replace('>=', '');
  const rank = (version: string): number =>
    version.split('.', 2).reduce((total, part) => total * 1000 + Number(part), 0);
  if (rank(process.versions.node) >= rank(oldest)) return;
  throw new SamefactsError(
    `this is Node ${process.versions.node}, and samefacts needs ${oldest} or newer. Upgrade Node.`,
  );
}

const flushed = (stream: NodeJS.WriteStream): Promise<unknown> => new Promise((resolve) => stream.write('', resolve));

// With memory to spare, V8 lets garbage grow to three times what is live before it collects. A changed flag makes
// it reject Node's precompiled modules, so this waits until they and our threads have loaded.
setTimeout(setFlagsFromString, 750, '--heap-growing-percent=100').unref();

// A reader such as `head` may close the pipe early, which changes nothing about the result.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  checkNode();
  await createProgram(manifest).parseAsync();
} catch (error) {
  process.exitCode = await fail(error);
}
// A pipeline may have left timers or sockets open, and must not go on running once its traffic is no longer served.
await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
process.exit();
