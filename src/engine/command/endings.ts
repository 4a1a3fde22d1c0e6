import type { ChildProcess } from 'node:child_process';
import type { OutputTail } from './output-tail.ts';

type Started = { program: string; cwd: string };

/** What `nsenter` exits with where `spawn` would have given these errors. */
const START_ERRORS: Record<number, string> = { 127: 'ENOENT', 126: 'EACCES' };

/** A long line is left out whole: one that was cut might end in half a key, which redaction would not know. */
export function quoted(line: string): string {
  return line.length <= 1000 ? line : `(a line of ${line.length} characters)`;
}

/** The line of standard error that says what went wrong. Python ends with it; Node and Java go on with a stack. */
function complaint(stderr: OutputTail): string {
  const named = stderr.text().match(/^[\w.]*(Error|Exception)\b.*/gm);
  return named?.at(-1) ?? stderr.lastLine();
}

export function cannotStart(error: string, { program, cwd }: Started): string {
  if (error === 'ENOENT') {
    return program.includes(' ')
      ? 'was not found. No shell is used: make each argument its own item of the list.'
      : `was not found. Install it, or give its path from ${cwd}.`;
  }
  if (error === 'EACCES') return 'may not be executed. Make it executable, or put its interpreter first.';
  return `could not start: ${error}`;
}

/** Undefined for an exit with code 0. */
export function describeExit(
  { exitCode, signalCode }: ChildProcess,
  stderr: OutputTail,
  started: Started,
): string | undefined {
  if (exitCode === 0) return undefined;
  const startError = stderr.text().startsWith('nsenter: ') && START_ERRORS[exitCode ?? 0];
  if (startError) return cannotStart(startError, started);
  const how = signalCode ? `was killed by ${signalCode}` : `exited with code ${exitCode}`;
  const said = quoted(complaint(stderr));
  return said ? `${how}: ${said}` : `${how}, and wrote nothing to standard error.`;
}
