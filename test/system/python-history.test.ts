import { expect, test } from 'vitest';
import { accept, check, compare, record, replay } from '../../src/index.ts';
import { PYTHON } from '../support/programs.ts';
import { workspace } from '../support/workspace.ts';

test('after `from pkg import helper` is broken, replayed and restored, accept takes the restored code', async () => {
  const folder = workspace({
    'bot.py': 'from pkg import helper\nprint(helper.forecast())\n',
    'pkg/__init__.py': '',
    'study.json': JSON.stringify({
      questions: ['a', 'b'].map((id) => ({ id, text: `Will ${id} happen?`, outcome: 1 })),
      recording: 'study.db',
      // Cached bytecode would hide an edit of the same length within the same second.
      pipeline: { command: [PYTHON, '-B', 'bot.py'] },
      allowSilentTrials: true,
      configs: { base: {} },
      gate: { failOn: 'change' },
    }),
  });
  const scenario = folder.path('study.json');
  const saveHelper = (probability) => folder.write('pkg/helper.py', `def forecast():\n    return ${probability}\n`);

  saveHelper(0.8);
  await record(scenario);
  saveHelper(0.2);
  expect((await replay(scenario)).configs[0].brier).toBeCloseTo(0.64, 12);
  saveHelper(0.8);
  expect((await accept(scenario)).trusted).toBe(true);
  expect((await compare(scenario)).configs[0].brier).toBeCloseTo(0.04, 12);
  expect((await check(scenario)).gate.exitCode).toBe(0);
  saveHelper(0.2);
  expect((await check(scenario)).gate.exitCode).toBe(1);
});
