import { tryParseJson } from '../../domain/json.ts';
import { megabytes } from '../../domain/limits.ts';
import type { PipelineInput } from '../../domain/pipeline.ts';
import type { Child } from './child.ts';
import { attend, type CommandTrial, RESULT_BYTES } from './command-trial.ts';
import { quoted } from './endings.ts';
import type { Launcher } from './launcher.ts';
import { CUT, OutputTail } from './output-tail.ts';

const HOW_TO_ANSWER =
  'Its last line must be the result as JSON, such as 0.62 or {"probability": 0.62}, or for text {"answer": "Lima"}.';

async function lastLineOf(child: Child, input: PipelineInput): Promise<unknown> {
  const stdout = new OutputTail(RESULT_BYTES);
  child.onOutput = (chunk) => stdout.add(chunk);
  child.send(input, { isLast: true });
  const failure = await child.ended;
  if (failure) throw new Error(failure);
  const line = stdout.lastLine();
  const result = tryParseJson(line);
  if (result !== undefined) return result;
  if (line === '') throw new Error(`printed no result. ${HOW_TO_ANSWER}`);
  if (stdout.total > RESULT_BYTES && line.startsWith(CUT))
    throw new Error(`printed a last line of over ${megabytes(RESULT_BYTES)}.`);
  throw new Error(`printed no result. ${HOW_TO_ANSWER} It was: ${quoted(line)}`);
}

/** Runs a command for one trial, and resolves to its last line of output, parsed. */
export async function runCommand(
  launcher: Launcher,
  command: string[],
  input: PipelineInput,
  trial: CommandTrial,
): Promise<unknown> {
  const { signal, respond, now } = trial;
  signal.throwIfAborted();
  const start = (): Child => launcher.launch(command, respond, now === undefined ? undefined : { now });
  return attend(launcher, `The command "${command[0]}"`, start, trial, (child) => lastLineOf(child, input));
}
