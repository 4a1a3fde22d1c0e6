import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { init } from '../../src/commands/init/init.ts';
import { TEMPLATES } from '../../src/commands/init/templates.ts';
import { workspace } from '../support/workspace.ts';

test.each(TEMPLATES)('the $name template has the scenario that its next steps name', async ({ name }) => {
  const { dir } = workspace();
  await init(dir, { template: name });
  expect(readdirSync(dir)).toContain('scenario.ts');
  expect(readdirSync(dir, { recursive: true }).filter((file) => file.endsWith('.ts.txt'))).toEqual([]);
});

test('one file in the way stops init before it writes any', async () => {
  const { dir, path } = workspace({ 'scenario.ts': 'mine' });
  await expect(init(dir)).rejects.toThrow(/never overwrites, and found .*scenario\.ts/);
  expect(readdirSync(dir)).toEqual(['scenario.ts']);
  expect(readFileSync(path('scenario.ts'), 'utf8')).toBe('mine');
});

test('a folder that is a file, and a mistyped template, are named', async () => {
  const { dir, path } = workspace({ notes: 'mine' });
  await expect(init(path('notes'))).rejects.toThrow(/notes.*Name a folder/);
  await expect(init(dir, { template: 'forcaster' })).rejects.toThrow('Did you mean "forecaster"?');
  expect(readdirSync(dir)).toEqual(['notes']);
});
