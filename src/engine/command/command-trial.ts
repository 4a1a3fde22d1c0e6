import { messageOf } from '../../domain/errors.ts';
import type { Problem } from '../../domain/trial.ts';
import type { Responder } from '../../traffic/responder.ts';
import type { Child } from './child.ts';
import type { Launcher } from './launcher.ts';

export const RESULT_BYTES: number = 4 * 1024 * 1024;

export interface CommandTrial {
  respond: Responder;
  /** Ends the process and its children. The trial then rejects with the signal's reason. */
  signal: AbortSignal;
  /** What its clock says, in milliseconds. Undefined for the real time. */
  now?: number | undefined;
  /** Called at most once, with the end of standard error, before the trial settles. */
  keepStderr(text: string): void;
  report(problem: Problem): void;
}

const WENT_ROUND =
  "During this trial, one of the pipeline's processes tried to reach the network round the proxy, and was stopped. " +
  'Make its client use HTTPS_PROXY. If that traffic is not evidence (a database), set `isolateNetwork: false` on the pipeline.';

/** Lends a process to a trial until `work` settles. A request that could not be served fails it, whatever it returns. */
export async function attend(
  launcher: Launcher,
  name: string,
  obtain: () => Child,
  trial: CommandTrial,
  work: (child: Child) => Promise<unknown>,
): Promise<unknown> {
  const blockedBefore = launcher.blocked();
  const child = obtain();
  const { faults, hints } = child.access;
  const stop = (): void => child.stop();
  child.respond = trial.respond;
  trial.signal.addEventListener('abort', stop);
  try {
    const result = await work(child);
    if (faults.size > 0) throw new Error('gave a result, but not all of its requests could be served.');
    return result;
  } catch (error) {
    trial.signal.throwIfAborted();
    throw new Error([`${name} ${messageOf(error)}`, ...faults, ...hints].join('\n'));
  } finally {
    trial.signal.removeEventListener('abort', stop);
    for (const notes of [faults, hints]) notes.clear();
    // The system does not say which process it was, so no trial that was running can be trusted.
    if (launcher.blocked() > blockedBefore) trial.report({ kind: 'escape', message: WENT_ROUND });
    const log = child.takeLog();
    if (log !== '') trial.keepStderr(log);
  }
}
