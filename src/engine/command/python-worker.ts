import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { typedPath } from '../../domain/command-line.ts';
import { InputError } from '../../domain/errors.ts';
import { fieldsOf } from '../../providers/fields.ts';
import type { Worker } from './worker.ts';

const LOAD_SECONDS = 600;

export interface PythonFunction {
  python: string;
  interpreter?: string | undefined;
}

/** The command that serves a Python function. Its side is traffic/proxy/python/_samefacts/worker.py. */
export function pythonCommand({ python, interpreter }: PythonFunction, folder: string, isolate: boolean): string[] {
  const source = python.slice(0, python.lastIndexOf(':'));
  if (source.endsWith('.py') && !statSync(resolve(folder, source), { throwIfNoEntry: false })?.isFile())
    throw new InputError(`No file at ${typedPath(resolve(folder, source))}. Check the path.`);
  const program = interpreter ?? (process.platform === 'win32' ? 'python' : 'python3');
  return [program, '-m', '_samefacts.worker', python, ...(isolate ? ['--isolate'] : [])];
}

export async function pythonAnswer(worker: Worker): Promise<Record<string, unknown>> {
  const answer = fieldsOf(await worker.answer());
  if (typeof answer.error === 'string') throw new Error(answer.error);
  return answer;
}

/** Waits for a new worker's imports, and ends it if they fail. */
export async function loaded(worker: Worker): Promise<Worker> {
  const { child } = worker;
  const timer = setTimeout(() => child.stop(`did not load within ${LOAD_SECONDS} s.`), LOAD_SECONDS * 1000);
  try {
    worker.forks = (await pythonAnswer(worker)).forks === true;
    if (child.access.faults.size > 0) throw new Error(['loaded, but:', ...child.access.faults].join(' '));
  } catch (error) {
    child.stop();
    throw error;
  } finally {
    clearTimeout(timer);
  }
  // A connection that was opened on import would be shared by every fork.
  if (worker.forks) child.access.hangUp();
  child.takeLog();
  return worker;
}
