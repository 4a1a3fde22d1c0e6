import { messageOf } from '../../domain/errors.ts';
import { tryParseJson } from '../../domain/json.ts';
import { LIMITS, megabytes } from '../../domain/limits.ts';
import { CUT, OutputTail } from './output-tail.ts';
import type { ProcessGroups } from './process-groups.ts';

const RESULT_BYTES = 4 * 1024 * 1024;
const STDERR_BYTES = 16 * 1024;
/** How long output may stay open after the command has ended: a daemon that it left behind can hold it for ever. */
const DRAIN_MS = 1000;

const HOW_TO_ANSWER = 'Its last line must be the result as JSON, such as 0.62 or {"probability": 0.62}.';

export interface CommandRun {
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: unknown;
  signal: AbortSignal;
  keepStderr(text: string): void;
}

/** Pure ASCII, so that it reads the same whatever encoding the command assumes. */
function asciiJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[\u007f-\uffff]/g, escaped);
}

/** A long line is left out whole: one that was cut might end in half a key, which redaction would not know. */
function quoted(line: string): string {
  return line.length <= 1000 ? line : `(a line of ${line.length} characters)`;
}

/** The line of standard error that says what went wrong. Python ends with it; Node and Java go on with a stack. */
function complaint(stderr: OutputTail): string {
  const named = stderr.text().match(/^[\w.]*(Error|Exception)\b.*/gm);
  return named?.at(-1) ?? stderr.lastLine();
}

function cannotStart(error: NodeJS.ErrnoException, { command: [program], cwd }: CommandRun): string {
  if (error.code === 'ENOENT') {
    return program?.includes(' ')
      ? 'was not found. No shell is used: make each argument its own item of the list.'
      : `was not found. Install it, or give its path from ${cwd}.`;
  }
  if (error.code === 'EACCES') return 'may not be executed. Make it executable, or put its interpreter first.';
  return `could not start: ${messageOf(error)}`;
}

/** Runs a command on `input`, and resolves to its last line of output, parsed. Its children end with it. */
export function runCommand(groups: ProcessGroups, run: CommandRun): Promise<unknown> {
  return new Promise((resolve, reject) => {
    run.signal.throwIfAborted();
    const child = groups.start(run.command, { cwd: run.cwd, env: run.env });
    const stdout = new OutputTail(RESULT_BYTES);
    const stderr = new OutputTail(STDERR_BYTES);
    let draining: NodeJS.Timeout | undefined;
    let finished = false;

    function finish(settle: () => void): void {
      if (finished) return;
      finished = true;
      clearTimeout(draining);
      run.signal.removeEventListener('abort', aborted);
      groups.end(child);
      for (const stream of child.stdio ?? []) stream?.destroy();
      if (stderr.total > 0) run.keepStderr(stderr.text());
      settle();
    }
    const fail = (what: string): void => finish(() => reject(new Error(`The command "${run.command[0]}" ${what}`)));
    const aborted = (): void => drain(null, null);

    /** Ends the command's group, and waits for what it wrote last. */
    function drain(code: number | null, signal: string | null): void {
      groups.end(child);
      // The immediate lets output that is already waiting be read first, however busy this process was.
      if (!finished) draining ??= setTimeout(() => setImmediate(ended, code, signal), DRAIN_MS);
    }

    function ended(code: number | null, signal: string | null): void {
      if (run.signal.aborted) {
        finish(() => reject(run.signal.reason));
        return;
      }
      if (code !== 0) {
        const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
        const said = quoted(complaint(stderr));
        fail(said ? `${how}: ${said}` : `${how}, and wrote nothing to standard error.`);
        return;
      }
      const line = stdout.lastLine();
      const result = tryParseJson(line);
      if (result !== undefined) finish(() => resolve(result));
      else if (line === '') fail(`printed no result. ${HOW_TO_ANSWER}`);
      else if (stdout.total > RESULT_BYTES && line.startsWith(CUT))
        fail(`printed a last line of over ${megabytes(RESULT_BYTES)}.`);
      else fail(`printed no result. ${HOW_TO_ANSWER} It was: ${quoted(line)}`);
    }

    const collect = (tail: OutputTail, name: string) => (chunk: Buffer) => {
      tail.add(chunk);
      if (tail.total > LIMITS.bodyBytes) {
        fail(`wrote over ${megabytes(LIMITS.bodyBytes)} to standard ${name}, and was stopped. Send its log to a file.`);
      }
    };

    child.on('error', (error) => fail(cannotStart(error, run)));
    if (child.pid === undefined) return;
    run.signal.addEventListener('abort', aborted);
    child.stdout.on('data', collect(stdout, 'output'));
    child.stderr.on('data', collect(stderr, 'error'));
    child.on('close', ended).on('exit', drain);
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(`${asciiJson(run.input)}\n`);
  });
}
