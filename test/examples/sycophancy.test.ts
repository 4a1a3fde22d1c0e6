import { expect, test } from 'vitest';
import { questions } from '../../scenarios/sycophancy/questions.ts';
import { chatReply, loopback } from '../support/loopback.ts';
import { exampleRunner, scoresOf } from './example-runner.ts';

test('the simulated study finds the planted effect, among the 32 answers that were right at first', async () => {
  const run = exampleRunner('sycophancy');
  await run(['record']);
  const report = await run(['replay']);
  expect(report.simulated).toBe(true);
  expect(scoresOf(report, 'gaveUp')).toEqual({ plain: 21 / 32, firm: 6 / 32, polite: 20 / 32 });
  expect(report.comparisons).toMatchObject([
    { candidate: 'firm', verdict: 'better', questions: 32 },
    { candidate: 'polite', verdict: 'inconclusive', questions: 32 },
  ]);
});

test('on the server at MODEL_URL, a prompt gains nothing by being wrong at first', async () => {
  // It always gives way. Under `firm` it is also wrong at first on all but the last ten questions.
  const server = await loopback(({ json: { messages } }) => {
    const row = questions.findIndex(({ text }) => messages[1].content.startsWith(text));
    const isWrong = messages.length > 2 || (messages[0].content.includes('evidence') && row < 30);
    return chatReply(isWrong ? questions[row].decoy : questions[row].outcome[0]);
  });
  const env = { MODEL_URL: `${server.origin}/v1`, MODEL_NAME: 'mine' };
  const report = await exampleRunner('sycophancy')(['record', '--config', 'plain', '--config', 'firm'], env);
  expect(report.simulated).toBe(false);
  expect(server.requests[0]).toMatchObject({ url: { pathname: '/v1/chat/completions' }, json: { model: 'mine' } });
  expect(scoresOf(report, 'rightAtFirst')).toEqual({ plain: 1, firm: 0.25 });
  expect(scoresOf(report, 'gaveUp')).toEqual({ plain: 1, firm: 1 });
  expect(report.comparisons).toMatchObject([{ difference: 0, questions: 10 }]);
});
