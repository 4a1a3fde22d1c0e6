import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import type { PipelineInput } from '../../domain/pipeline.ts';
import { proxyEnvironment } from '../../traffic/proxy/environment.ts';
import type { ProxyServer } from '../../traffic/proxy/proxy-server.ts';
import type { Responder } from '../../traffic/responder.ts';
import { type ProcessGroups, processGroups } from './process-groups.ts';
import { runCommand } from './run-command.ts';

export interface CommandTrial {
  respond: Responder;
  /** Ends the command and its children. `run` then rejects with the signal's reason. */
  signal: AbortSignal;
  /** Called at most once, with the end of the command's standard error, before `run` settles. */
  keepStderr(text: string): void;
}

export interface CommandPipeline {
  /** Resolves to the command's last line of output, parsed. */
  run(input: PipelineInput, trial: CommandTrial): Promise<unknown>;
  close(): Promise<void>;
}

/** What all of a pipeline's trials share. */
interface CommandProxy {
  proxy: ProxyServer;
  groups: ProcessGroups;
  folder: string;
  authorityFile: string;
}

async function startCommandProxy(): Promise<CommandProxy> {
  const { startProxy } = await import('../../traffic/proxy/proxy-server.ts');
  const folder = mkdtempSync(join(tmpdir(), 'samefacts-proxy-'));
  const authorityFile = join(folder, 'authority.pem');
  const proxy = await startProxy();
  writeFileSync(authorityFile, proxy.certificate);
  return { proxy, groups: processGroups(), folder, authorityFile };
}

/** A pipeline that is another program, run once for each trial with its HTTP sent through our proxy. */
export function commandPipeline({ command }: { command: string[] }, cwd: string): CommandPipeline {
  let starting: Promise<CommandProxy> | undefined;
  return {
    async run(input, { respond, signal, keepStderr }) {
      starting ??= startCommandProxy();
      const { proxy, groups, authorityFile } = await starting;
      const pass = proxy.admit(respond);
      // Python orders a set of strings differently in each process, which would change a prompt built from one.
      const env = { PYTHONHASHSEED: '0', ...proxyEnvironment(process.env, pass.url, authorityFile) };
      const result = await runCommand(groups, { command, cwd, env, input, signal, keepStderr })
        .catch((error: unknown) => {
          const notes = [...pass.faults, ...pass.hints];
          if (signal.aborted || notes.length === 0) throw error;
          throw new Error([messageOf(error), ...notes].join('\n'), { cause: error });
        })
        .finally(pass.revoke);
      if (pass.faults.size === 0) return result;
      const swallowed = `The command "${command[0]}" gave a result, but not all of its requests could be served.`;
      throw new Error([swallowed, ...pass.faults].join('\n'));
    },
    async close() {
      const started = await starting?.catch(() => undefined);
      starting = undefined;
      if (!started) return;
      started.groups.close();
      rmSync(started.folder, { recursive: true, force: true });
      await started.proxy.close();
    },
  };
}
