import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../support/workspace.ts';

test('a short seeded fuzz finds no parser that crashes', { tags: ['slow'] }, async () => {
  const options = ['--cases', '700', '--seconds', '600', '--stall', 'Infinity'];
  const run = promisify(execFile)(process.execPath, [join(ROOT, 'scripts/fuzz.mjs'), ...options], {
    cwd: workspace().dir,
  });
  expect((await run.catch((failure) => failure)).stdout).toMatch(/^700 inputs to \d+ parsers: 0 faults\n$/);
});
