import { existsSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Study } from '../domain/run.ts';

/**
 * A run's stored study, for a recording at another path. A scenario that is not found from the old path is left as it
 * was: a shard fetched from another machine is usually merged back to where it was made.
 */
export function rebaseStudy(stored: string, from: string, to: string): string {
  const study: Study = JSON.parse(stored);
  const scenario = study.scenario && resolve(dirname(from), study.scenario);
  if (!scenario || !existsSync(scenario)) return stored;
  return JSON.stringify({ ...study, scenario: relative(dirname(to), scenario).split(sep).join('/') });
}
