import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { Server } from 'node:net';
import { fileURLToPath } from 'node:url';

const HOLDER = fileURLToPath(new URL('node/namespace-holder.cjs', import.meta.url));

/** The kernel's counts of connections that had no route, that were refused, and of datagrams that nobody took. */
const FAILURE_COUNTERS = ['OutNoRoutes', 'AttemptFails', 'NoPorts'];

/** A Linux network namespace whose only way out is one listening socket, which this process holds. */
export interface NetworkNamespace {
  listener: Server;
  /** The command that runs `command` inside it. */
  enter(command: string[]): string[];
  /** How many times anything inside has tried to reach something else. */
  blocked(): number;
  close(): void;
}

function countFailures(pid: number | undefined): number {
  // Lines come in pairs: the names, and then their values.
  const rows = readFileSync(`/proc/${pid}/net/snmp`, 'utf8')
    .split('\n')
    .map((line) => line.split(' '));
  const counts = rows.flatMap((names, row) =>
    names.flatMap((name, column) => (FAILURE_COUNTERS.includes(name) ? Number(rows[row + 1]?.[column]) : [])),
  );
  return counts.reduce((total, count) => total + count, 0);
}

/** Undefined where the system has no namespaces, does not allow them, or lacks util-linux or iproute2. */
export function openNamespace(): Promise<NetworkNamespace | undefined> {
  if (process.platform !== 'linux') return Promise.resolve(undefined);
  // Any other user needs a user namespace as well, in which it keeps its own id.
  const isRoot = process.getuid?.() === 0;
  const create = isRoot ? ['--net'] : ['--net', '--map-current-user', '--keep-caps'];
  const join = isRoot ? ['--net'] : ['--net', '--user', '--preserve-credentials'];
  const setUp = `PATH=$PATH:/usr/sbin:/sbin ip link set lo up && nsenter --version && exec "$@"`;
  const holder = spawn('unshare', [...create, 'sh', '-c', setUp, 'sh', process.execPath, HOLDER], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    env: { PATH: process.env.PATH },
    detached: true,
  });
  return new Promise((resolve) => {
    holder.on('error', () => resolve(undefined)).once('exit', () => resolve(undefined));
    holder.once('message', (_, listener) =>
      resolve({
        listener: listener as Server,
        enter: (command) => ['nsenter', `--target=${holder.pid}`, ...join, '--', ...command],
        blocked: () => countFailures(holder.pid),
        close: () => void holder.kill('SIGKILL'),
      }),
    );
  });
}
