// Accepted runs of release 10a48ac, whose forecasts hang on every byte of answers that have since been corrected.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accept, check, replay } from '../../src/index.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const scenario = join(ROOT, 'test/fixtures/release/providers.ts');

function copy() {
  const recording = workspace().path('providers.db');
  copyFileSync(scenario.replace(/ts$/, 'db'), recording);
  return { recording };
}

const forecasts = ({ rows }) => rows[0].forecasts.map(({ probability }) => probability);

test('they pass check, with searches that were plain HTTP then still matching exactly', async () => {
  const { gate, configs } = await check(scenario, copy());
  expect(gate.checks.filter(({ status }) => status !== 'pass')).toEqual([]);
  expect(configs.map(({ evidence }) => evidence)).toMatchObject([
    { exact: 8, pool: 0 },
    { exact: 3, pool: 5 },
    { exact: 3, pool: 5 },
  ]);
});

test('a new run gets the corrected answers, and sees the search inside the model call', async () => {
  const options = copy();
  const old = forecasts(await check(scenario, options));
  const report = await replay(scenario, { ...options, offline: true });
  expect(forecasts(report).filter((forecast) => old.includes(forecast))).toEqual([]);
  expect(report.configs[0].reasons.join()).toContain('allowProviderSearch');
  expect(report.leakage).toMatchObject({ afterAsOf: 2, configs: [{ readAfterAsOf: 0 }, {}, {}] });
  expect((await accept(scenario, options)).trusted).toBe(false);
  expect((await check(scenario, options)).gate.exitCode).toBe(0);
});
