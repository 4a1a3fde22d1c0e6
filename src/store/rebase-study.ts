import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Study } from '../domain/study.ts';

/**
 * A run's stored study, for a recording at another path. The scenario's path changes only where it is found from the
 * old place and not from the new: a shard fetched from another machine is usually merged back to where it was made.
 */
export function rebaseStudy(stored: string, from: string, to: string): string {
  const study: Study = JSON.parse(stored);
  if (!study.scenario || existsSync(resolve(dirname(to), study.scenario))) return stored;
  const scenario = resolve(dirname(from), study.scenario);
  if (!existsSync(scenario)) return stored;
  return JSON.stringify({ ...study, scenario: relative(dirname(to), scenario).split(sep).join('/') });
}
