import childProcess from 'node:child_process';
import { basename } from 'node:path';
import workerThreads from 'node:worker_threads';
import type { Interceptor } from './interceptor.ts';

const STARTERS = ['spawnSync', 'execSync', 'execFileSync'];

/** Only the program is named: its arguments may hold a key. */
function describeChild(command: unknown): string {
  const withoutVariables = String(command).replace(/^(\w+=\S*\s+)+/, '');
  return `a child process (${basename(withoutVariables.split(' ')[0] ?? '')})`;
}

/** Reports child processes and workers, whose traffic no interceptor in this thread can see. */
export const watchProcesses: Interceptor = (contextOf) => {
  const watch = (holder: object, name: string, describe: (first: unknown) => string): (() => void) => {
    const real = Reflect.get(holder, name);
    const report = ([first]: unknown[]): void =>
      contextOf()?.report({
        kind: 'unobserved',
        message:
          `It started ${describe(first)}, whose traffic is neither recorded nor frozen. ` +
          'If that uses the network, run the pipeline as `pipeline: { command: [...] }`.',
      });
    const watched = new Proxy(real, {
      apply: (target, self, args) => {
        report(args);
        return Reflect.apply(target, self, args);
      },
      construct: (target, args, newTarget) => {
        report(args);
        return Reflect.construct(target, args, newTarget);
      },
    });
    Reflect.set(holder, name, watched);
    return () => Reflect.set(holder, name, real);
  };
  const undos = [
    watch(childProcess.ChildProcess.prototype, 'spawn', (options) => describeChild((options as { file: string }).file)),
    ...STARTERS.map((name) => watch(childProcess, name, describeChild)),
    watch(workerThreads, 'Worker', () => 'a worker thread'),
  ];
  return () => {
    for (const undo of undos) undo();
  };
};
