import { EXIT } from '../domain/errors.ts';
import type { Block } from '../report/blocks.ts';
import { INLINE_COMMAND, plainText, withoutRunnerCommands } from '../report/plain-text.ts';
import { renderBlocks, type TerminalOptions } from '../report/terminal/render-blocks.ts';

export interface JsonFlag {
  json?: boolean;
}

const WIDEST = 80;
const NARROWEST = 40;

/** Colour only on a terminal, unless NO_COLOR or FORCE_COLOR says otherwise. */
export function terminalOptions(
  stream: { isTTY?: boolean; columns?: number } = process.stdout,
  env: NodeJS.ProcessEnv = process.env,
): TerminalOptions {
  const forced = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : undefined;
  return {
    color: !env.NO_COLOR && (forced ?? (stream.isTTY === true && env.TERM !== 'dumb')),
    width: Math.max(NARROWEST, Math.min(WIDEST, stream.columns || WIDEST)),
  };
}

export function printBlocks(blocks: Block[]): void {
  process.stdout.write(withoutRunnerCommands(renderBlocks(blocks, terminalOptions())));
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(INLINE_COMMAND, '\\u0023')}\n`);
}

/** Prints a command's result, as JSON or in words. One that cannot be trusted makes the exit code 3. */
export function print<Result extends object>(
  result: Result,
  flags: JsonFlag,
  inWords: (result: Result) => Block[],
): void {
  if (flags.json) printJson(result);
  else printBlocks(inWords(result));
  if ('trusted' in result && !result.trusted) process.exitCode = EXIT.untrusted;
}

/** Standard error, for all that is not the result. */
export function printNotes(notes: string[], prefix = ''): void {
  for (const note of notes) process.stderr.write(withoutRunnerCommands(`${prefix}${plainText(note)}\n`));
}
