import { expect, test } from 'vitest';
import { toCsv } from '../../src/report/csv.ts';
import { workspace } from '../support/workspace.ts';

const PAGE = `Rates rose.\n::error::forged\n  ::add-mask::0.5 ${'::warning::wrapped '.repeat(12)}##[error]old ##vso[task.complete]`;
const COMMAND = /^\s*::|##\w*\[/m;

test("quoted text is never a CI runner's command, in a report, in JSON or in an error", async () => {
  const scenario = (pipeline) =>
    `export default { recording: 'a.db', questions: [{ id: 'a', text: 'Will it?' }], configs: { base: {} }, pipeline${pipeline} };`;
  const { run } = workspace({
    'fails.mjs': scenario(`() { throw new Error(${JSON.stringify(PAGE)}); }`),
    'broken.mjs': `throw new Error(${JSON.stringify(PAGE)});`,
  });
  const outputs = [
    await run(['record', 'fails.mjs']),
    await run(['record', 'fails.mjs', '--json']),
    await run(['record', 'broken.mjs']),
  ];
  for (const { stdout, stderr } of outputs) {
    expect(stdout + stderr).toContain('forged');
    expect(stdout + stderr).not.toMatch(COMMAND);
  }
  expect(JSON.stringify(outputs[1].json())).toContain('##[error]old');
});

test('CSV spells out escape bytes, and keeps line ends and tabs', () => {
  expect(toCsv(['text'], [['\u001b[31mred\u009b0m\0'], ['a\r\nb\tc']])).toBe(
    'text\r\n\\u001b[31mred\\u009b0m\\u0000\r\n"a\r\nb\tc"\r\n',
  );
});
