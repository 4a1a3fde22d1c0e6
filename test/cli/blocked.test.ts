import { once } from 'node:events';
import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

function recordWith(body, onLoad = '') {
  const { run } = workspace({
    'study.mjs': `${onLoad} export default { recording: 'r.db', configs: { only: {} }, allowSilentTrials: true,
      questions: [{ id: 'q', text: 'Will it?', outcome: 1 }], async pipeline() { ${body} } };`,
  });
  return run(['record', 'study.mjs']);
}
const spinFor = (seconds) => `for (const end = Date.now() + ${seconds * 1000}; Date.now() < end; );`;
const onUnix = test.skipIf(process.platform === 'win32');

const SPIN = "console.error('spinning'); for (;;);";

onUnix.each([
  ['a pipeline', SPIN, ''],
  ['a scenario file', '', SPIN],
])('Ctrl-C ends %s that never yields', async (_, body, onLoad) => {
  const running = recordWith(body, onLoad);
  await once(running.child.stderr, 'data');
  const pressing = setInterval(() => running.child.kill('SIGINT'), 500);
  expect(await running.finally(() => clearInterval(pressing))).toMatchObject({ signal: 'SIGINT' });
});

onUnix('once it yields again, Ctrl-C is an orderly interruption', { tags: ['slow'] }, async () => {
  const running = recordWith(`${spinFor(4)} const wait = (ms) => new Promise((end) => setTimeout(end, ms));
    await wait(1000); process.kill(process.pid, 'SIGINT'); await wait(60_000);`);
  expect(await running).toMatchObject({ code: 130, stderr: expect.not.stringContaining('debugger') });
});
