import { parentPort, workerData } from 'node:worker_threads';
import { messageOf, type SamefactsError } from '../domain/errors.ts';

const WRITERS = {
  merge: async () => (await import('../commands/merge.ts')).merge,
  prune: async () => (await import('../commands/prune.ts')).prune,
  import: async () => (await import('../commands/import.ts')).importTraffic,
  export: async () => (await import('../commands/export.ts')).exportTraffic,
  withoutText: async () => (await import('../commands/publish.ts')).exportWithoutText,
};

export type Writers = { [Name in keyof typeof WRITERS]: Awaited<ReturnType<(typeof WRITERS)[Name]>> };

try {
  const write = await WRITERS[workerData.name as keyof Writers]();
  parentPort?.postMessage({ result: await Reflect.apply(write, undefined, workerData.args) });
} catch (thrown) {
  // Only a plain error is sure to be copied between threads.
  const { stack, exitCode } = Object(thrown) as Partial<SamefactsError>;
  parentPort?.postMessage({ error: Object.assign(new Error(messageOf(thrown)), { stack }), exitCode });
}
