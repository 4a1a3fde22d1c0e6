import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { query } from '../support/sample-study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const fixture = (name) => join(ROOT, 'test/fixtures/release', name);

test("the release's 304, variants, challenge, gzip, empty answer, thread and polls replay as they were", async () => {
  const recording = workspace().path('http.db');
  copyFileSync(fixture('http.db'), recording);
  expect(query(recording, 'SELECT status FROM exchanges WHERE status <> 200')).toEqual([
    { status: 304 },
    { status: 401 },
  ]);
  const { gate } = await check(fixture('http-scenario.ts'), { recording });
  expect(gate.checks).toMatchObject([{ status: 'pass', message: 'Identical on 1 question.' }]);
});
