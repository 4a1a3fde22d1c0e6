import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { IgnoredHosts } from '../../traffic/gateway/ignored-hosts.ts';
import { proxyEnvironment } from '../../traffic/proxy/environment.ts';
import { openNamespace } from '../../traffic/proxy/network-namespace.ts';
import type { Responder } from '../../traffic/responder.ts';
import { Child } from './child.ts';
import { processGroups } from './process-groups.ts';

export interface LauncherOptions {
  cwd: string;
  ignored?: IgnoredHosts | undefined;
  isolateNetwork?: boolean | undefined;
  /** Added to the user's own. */
  env?: NodeJS.ProcessEnv;
}

/** A process with a clock keeps the real time until it is given another. */
export type ClockSetting = { now: number | undefined } | undefined;

/** Starts a pipeline's processes, with their traffic sent to our proxy and no other way out. */
export interface Launcher {
  /** Whether the system itself keeps them off the network. */
  isIsolated: boolean;
  launch(command: string[], respond: Responder, clock: ClockSetting): Child;
  /** How many times any of them has been stopped on its way round the proxy. */
  blocked(): number;
  close(): Promise<void>;
}

const DEFAULTS = {
  // Python orders a set of strings differently in each process, which would change a prompt built from one.
  PYTHONHASHSEED: '0',
  // A worker's result must not wait in a buffer.
  PYTHONUNBUFFERED: '1',
};

/** Of one width, and written over the last, so that a reader never finds the file empty. */
const clockText = (now: number | undefined): string => String(now ?? '').padEnd(20);

export async function openLauncher({ cwd, ignored, isolateNetwork = true, env }: LauncherOptions): Promise<Launcher> {
  const [{ startProxy }, namespace] = await Promise.all([
    import('../../traffic/proxy/proxy-server.ts'),
    isolateNetwork ? openNamespace() : undefined,
  ]);
  const proxy = await startProxy({ ignored, listener: namespace?.listener });
  const folder = mkdtempSync(join(tmpdir(), 'samefacts-proxy-'));
  const authorityFile = join(folder, 'authority.pem');
  writeFileSync(authorityFile, proxy.certificate);
  const groups = processGroups();
  let launched = 0;

  return {
    isIsolated: namespace !== undefined,
    blocked: () => namespace?.blocked() ?? 0,
    launch(command, respond, clock) {
      const access = proxy.admit((request, options) => child.respond(request, options));
      const clockFile = clock && join(folder, `clock-${++launched}`);
      if (clockFile) writeFileSync(clockFile, clockText(clock.now));
      const variables = { ...DEFAULTS, ...proxyEnvironment(process.env, access.url, authorityFile), ...env };
      const started = groups.start(namespace?.enter(command) ?? command, {
        cwd,
        env: { ...variables, SAMEFACTS_CLOCK: clockFile },
      });
      const child: Child = new Child(started, {
        program: command[0] ?? '',
        cwd,
        access,
        respond,
        setClock: (now) => clockFile && writeFileSync(clockFile, clockText(now), { flag: 'r+' }),
        kill: () => groups.end(started),
      });
      return child;
    },
    async close() {
      groups.close();
      rmSync(folder, { recursive: true, force: true });
      await proxy.close();
      namespace?.close();
    },
  };
}
