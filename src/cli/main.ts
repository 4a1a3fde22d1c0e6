#!/usr/bin/env node
import { readdirSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { EXIT, messageOf, SamefactsError } from '../domain/errors.ts';

const program = new Command('samefacts').exitOverride();
for (const file of readdirSync(new URL('commands', import.meta.url)).filter((name) => name.endsWith('.js'))) {
  (await import(`./commands/${file}`)).register(program);
}
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  else {
    process.stderr.write(`samefacts: ${messageOf(error)}\n`);
    process.exitCode = error instanceof SamefactsError ? error.exitCode : EXIT.usage;
  }
}
