import { parseEnv } from 'node:util';
import { EXIT, messageOf, SamefactsError } from '../domain/errors.ts';
import type { RunOptions } from '../engine/session.ts';
import { REPORT_FORMATS } from '../report/formats.ts';
import { readText } from '../tables/text/read-text.ts';
import { currentTrial } from '../traffic/trial-context.ts';
import { SIGNALS } from './interrupt.ts';
import { checkOutputs, refuseInputs } from './output-files.ts';
import type { JsonFlag } from './print.ts';
import { showProgress } from './progress.ts';
import { startWatchdog } from './watchdog.ts';

export interface TrialFlags extends JsonFlag {
  config?: string[];
  question?: string[];
  envFile?: string[];
  /** Report files, none of which may be a file that the scenario names. */
  output?: string[];
}

/** A variable that is set already wins, and a later file wins over an earlier one, as with Node's own flag. */
function loadEnvFiles(paths: string[] = []): void {
  for (const path of paths.toReversed()) {
    for (const [name, value] of Object.entries(parseEnv(readText(path)))) process.env[name] ??= value;
  }
}

/** Standard output is for results, so what a user's code prints goes to standard error. */
function divertOutput(): () => void {
  const { write } = process.stdout;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return () => {
    process.stdout.write = write;
  };
}

/** Runs users' code for a command: with a progress bar, a clean Ctrl-C, and no way for it to end us unnoticed. */
export async function runningTrials<Flags extends TrialFlags, Result>(
  label: string,
  flags: Flags,
  work: (options: Flags & RunOptions) => Promise<Result>,
): Promise<Result> {
  checkOutputs(flags.output, { inputs: flags.envFile, formats: REPORT_FORMATS });
  loadEnvFiles(flags.envFile);
  const [bar, watchdog, restoreOutput] = [showProgress(label), startWatchdog(), divertOutput()];
  const interruption = new AbortController();
  let crash: unknown;
  const onSignal = (): void => {
    if (interruption.signal.aborted) process.exit(EXIT.interrupted);
    interruption.abort();
  };
  const onUncaught = (error: unknown): void => {
    const trial = currentTrial();
    trial?.report({ kind: 'unobserved', message: `It left an error unhandled: ${messageOf(error)}` });
    if (trial) return;
    crash ??= new SamefactsError(`An error was thrown outside any trial, and nothing handled it: ${messageOf(error)}`, {
      cause: error,
    });
    interruption.abort();
  };
  const onExit = (): void => {
    if (interruption.signal.aborted) return;
    process.stderr.write(
      'samefacts: the scenario ended the process early, by process.exit or by waiting on nothing. Make it return or throw instead.\n',
    );
    process.exitCode = EXIT.usage;
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  process.on('uncaughtException', onUncaught).on('unhandledRejection', onUncaught).on('exit', onExit);

  try {
    return await work({
      ...flags,
      configs: flags.config,
      questions: flags.question,
      signal: interruption.signal,
      onLoad: (inputs: string[]) => refuseInputs(flags.output, inputs),
      onProgress: bar.update,
      onTrial: watchdog.watch,
    });
  } catch (error) {
    throw crash ?? error;
  } finally {
    process.off('exit', onExit);
    watchdog.stop();
    for (const signal of SIGNALS) process.off(signal, onSignal);
    bar.stop();
    restoreOutput();
  }
}
