import { expect, test } from 'vitest';
import { score } from '../../src/index.ts';
import { renderBlocks } from '../../src/report/terminal/render-blocks.ts';
import { terminalBlocks } from '../../src/report/terminal.ts';
import { everyVerdict } from '../report/sample-reports.ts';
import { workspace } from '../support/workspace.ts';

const brief = (report) => renderBlocks(terminalBlocks(report, { width: 80 }), { color: false, width: 80 });
const linesIn = (text) => text.trimEnd().split('\n').length;

async function followStarter(kind) {
  // In a CommonJS project with no node_modules, by the commands that init prints.
  const space = workspace({ 'package.json': '{ "type": "commonjs" }' });
  const run = (args) => space.run(args, { NODE_PATH: '' });
  const { next } = (await run(['init', 'study', '--kind', kind, '--json'])).json();
  const steps = next.map(({ command }) => command.split(' ').slice(1));
  expect(steps.map(([command]) => command)).toEqual(['record', 'replay', 'check']);
  const printed = {};
  for (const [command, ...args] of steps) {
    const { code, stdout, stderr } = await run([command, ...args]);
    expect([command, code]).toEqual([command, 0]);
    expect(linesIn(stdout)).toBeLessThanOrEqual(24);
    expect(stdout + stderr).not.toMatch(/warning|^! /im);
    printed[command] = stdout;
  }
  expect(printed.replay).toMatch(
    /^careful is better than baseline.*Simulated.*\nScores.*live model calls.*samefacts compare/s,
  );
  expect(printed.replay).not.toContain('How evidence was served');
  expect((await run(['compare', 'study/scenario.ts'])).stdout).not.toContain('live model call');
  expect(await run(['compare', 'study/recording.db', '--output', 'study/questions.csv'])).toMatchObject({ code: 2 });
  expect((await run(['compare', 'study/scenario.ts', '--verbose'])).stdout).toContain('How evidence was served');
}

test('each step of the text starter fits 24 lines, with no warning', () => followStarter('text'));
test('so does each of the binary starter', { tags: ['slow'] }, () => followStarter('binary'));

test('six candidates fit too', async () => {
  const rows = [0, 1, 2, 3, 4, 5, 6].flatMap((config) =>
    Array.from({ length: 60 }, (_, n) => ({
      question_id: n,
      config: `c${config}`,
      score: config + Math.sin(n * config),
    })),
  );
  const text = brief(await score(rows));
  expect(text.match(/is better than c0/g)).toHaveLength(6);
  expect(linesIn(text)).toBeLessThanOrEqual(24);
});

test('no warning, and no reason against a verdict, is left for --verbose', () => {
  const report = { ...everyVerdict(), warnings: ['Two documents leak.'] };
  const text = brief(report).replace(/\s+/g, ' ');
  const reasons = report.comparisons.flatMap(({ reasons }) => reasons);
  expect(reasons).not.toEqual([]);
  for (const sentence of [...reasons, ...report.warnings]) expect(text).toContain(sentence);
});
