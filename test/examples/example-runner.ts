import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, workspace } from '../support/workspace.ts';

/** Runs commands on an example in scenarios/, with a temporary recording, and gives each one's JSON. */
export function exampleRunner(example) {
  const folder = workspace();
  return async ([command, ...flags], env = {}) => {
    const scenario = join(ROOT, 'scenarios', example, 'scenario.ts');
    const args = [command, scenario, '--recording', folder.path('study.db'), '--json', ...flags];
    // The developer's own server and key must not be used.
    const result = await folder.run(args, { MODEL_URL: '', MODEL_API_KEY: 'none', ...env });
    expect(result.code, result.stderr).toBe(0);
    return result.json();
  };
}

export const scoresOf = ({ configs }, metric) =>
  Object.fromEntries(configs.map(({ name, scores }) => [name, scores[metric]]));
