import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from '../support/workspace.ts';

test('samefacts/scoring works where native modules are forbidden', () => {
  const program = `
    import { compareForecasts } from 'samefacts/scoring';
    const [{ p }] = compareForecasts({ outcomes: [1, 0], baseline: [0.5, 0.5], candidates: [[1, 0.5]] });
    console.log(p);`;
  const output = execFileSync(process.execPath, ['--no-addons', '--input-type=module', '-e', program], { cwd: ROOT });
  // t = -1 on one degree of freedom.
  expect(Number(output)).toBeCloseTo(0.5, 12);
});
