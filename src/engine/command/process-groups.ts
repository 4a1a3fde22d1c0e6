import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';

const WINDOWS = process.platform === 'win32';

/** Reads lists of process groups. Its input closes when we end, however we end, and it kills the last list. */
const WATCHDOG = 'while read -r line; do alive=$line; done; [ -z "$alive" ] || kill -s KILL -- $alive';

/** Starts commands so that each can be ended with all its children, and none outlives this process. */
export interface ProcessGroups {
  start(command: string[], options: { cwd: string; env: NodeJS.ProcessEnv }): ChildProcessWithoutNullStreams;
  end(child: ChildProcess): void;
  close(): void;
}

function kill(pid: number): void {
  if (WINDOWS) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // The whole group has already gone.
  }
}

export function processGroups(): ProcessGroups {
  const alive = new Set<number>();
  // On Windows, Node itself ends its children when it ends.
  const watchdog = WINDOWS
    ? undefined
    : spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Where there is no shell, `end` and `close` still do their work.
  watchdog?.on('error', () => {}).stdin.on('error', () => {});
  watchdog?.unref();
  const announce = (): void => void watchdog?.stdin.write(`${[...alive].map((pid) => -pid).join(' ')}\n`);

  return {
    start([program = '', ...args], options) {
      const child = spawn(program, args, { ...options, detached: !WINDOWS, windowsHide: true });
      if (child.pid !== undefined) alive.add(child.pid);
      announce();
      return child;
    },
    end({ pid }) {
      if (pid === undefined || !alive.delete(pid)) return;
      kill(pid);
      announce();
    },
    close() {
      for (const pid of alive) kill(pid);
      alive.clear();
      announce();
      watchdog?.stdin.end();
    },
  };
}
