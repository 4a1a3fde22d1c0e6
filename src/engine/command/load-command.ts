import { basename } from 'node:path';
import { InputError, InterruptedError, messageOf } from '../../domain/errors.ts';
import type { LoadedScenario } from '../../scenario/load-scenario.ts';
import type { ProgramPipeline } from '../../scenario/schema.ts';
import type { IgnoredHosts } from '../../traffic/gateway/ignored-hosts.ts';
import type { Responder } from '../../traffic/responder.ts';
import { openLauncher } from './launcher.ts';
import { pythonCommand } from './python-worker.ts';
import { runCommand } from './run-command.ts';
import { type RunTrial, type Seat, Workers } from './workers.ts';

export interface LoadOptions {
  ignored: IgnoredHosts;
  /** Answers what a pipeline asks as it loads. */
  whileLoading: Responder;
  signal?: AbortSignal | undefined;
}

export interface CommandPipeline {
  warnings: string[];
  reserve(seat: Seat): Promise<RunTrial>;
  close(): Promise<void>;
}

/** These run our preload, which serves or refuses every socket. */
const PRELOADED = /^(python[\d.]*|uv|poetry|node|npx|npm|tsx)(\.exe|\.cmd)?$/;

const NO_ISOLATION =
  'This system cannot keep the command off the network, so a client of it that ignores HTTPS_PROXY goes live unseen. ' +
  'That takes Linux, with util-linux, iproute2 and leave to make a network namespace. Set `isolateNetwork: false` on the pipeline to accept this.';
const NO_FORK =
  '`isolate` starts Python again for each trial, which is slow, since a process cannot be copied here once its imports ' +
  'have started a thread or another process. Start those inside the function.';

/** A pipeline that is another program: a command for each trial, a worker, or a Python function. */
export async function loadCommand(
  pipeline: ProgramPipeline,
  scenario: LoadedScenario,
  options: LoadOptions,
): Promise<CommandPipeline> {
  const { folder, settings } = scenario;
  const [isolate, hasClock] = [settings.isolate === true, settings.clock !== 'real'];
  const isPython = 'python' in pipeline;
  const command = isPython ? pythonCommand(pipeline, folder, isolate) : pipeline.command;
  const launcher = await openLauncher({
    cwd: folder,
    ignored: options.ignored,
    isolateNetwork: pipeline.isolateNetwork,
    // Without the second, macOS ends a fork that touches its frameworks.
    env: { ...(hasClock && { TZ: 'UTC' }), ...(isPython && isolate && { OBJC_DISABLE_INITIALIZE_FORK_SAFETY: 'YES' }) },
  });
  const isCovered = launcher.isIsolated || isPython || PRELOADED.test(basename(command[0] ?? ''));
  const warnings = isCovered || pipeline.isolateNetwork === false ? [] : [NO_ISOLATION];
  if (!isPython && !pipeline.worker) {
    const run: RunTrial = (input, trial) => runCommand(launcher, command, input, trial);
    return { warnings, reserve: async () => run, close: launcher.close };
  }

  const name = isPython ? `The function ${pipeline.python}` : `The worker "${command[0]}"`;
  const workers = new Workers(launcher, { command, name, isPython, isolate, whileLoading: options.whileLoading });
  const close = (): Promise<void> => {
    workers.close();
    return launcher.close();
  };
  if (isPython) {
    options.signal?.addEventListener('abort', close);
    try {
      const { forks } = await workers.check(hasClock);
      if (isolate && !forks) warnings.push(NO_FORK);
    } catch (error) {
      if (options.signal?.aborted) throw new InterruptedError('Interrupted.');
      await close();
      throw new InputError(
        `${pipeline.python} did not load. "${command[0]}" ${messageOf(error)}\nFix that, or name another Python in the pipeline's \`interpreter\`.`,
      );
    } finally {
      options.signal?.removeEventListener('abort', close);
    }
  }
  return { warnings, reserve: (seat) => workers.reserve(seat), close };
}
