import { expect, test } from 'vitest';
import { chatReply, loopback, tavilyReply } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';
import { exampleRunner, scoresOf } from './example-runner.ts';

const passage = (title) => ({ url: `https://passages.invalid/${title}`, title, text: 'word '.repeat(80) });

test('the real-model scenario sends each factor to the server, and is checked without it', async () => {
  const server = await loopback(({ url, json }) => {
    if (url.pathname === '/search') return tavilyReply(json.query, ['a', 'b', 'c', 'd'].map(passage));
    return chatReply(json.head_weights?.[0] === 1.5 ? 'Bo Ek' : 'Ada Lind');
  });
  const row = { id: 'mill', question: 'Who built the mill?', references: ['Ada Lind'] };
  const file = workspace().write('questions.jsonl', JSON.stringify(row));
  const env = { REAL_MODEL_SERVER: server.origin, REAL_MODEL_QUESTIONS: file };
  const run = exampleRunner('real-model');
  await run(['record'], env);
  const report = await run(['replay'], env);
  expect(scoresOf(report, 'f1')).toMatchObject({ small: 1, reweighted: 0, 'unit-weights': 1 });

  const sent = server.requests.map(({ json }) => json);
  expect(sent.flatMap(({ query }) => query ?? [])).toEqual(['Who built the mill?', 'Who built the mill? Ada Lind']);
  const excerpts = ['a', 'b', 'c', 'd'].map((title) => `${title}:${' word'.repeat(50)}\n\n`).join('');
  expect(sent[3].messages[0].content).toBe(`${excerpts}Answer the question: Who built the mill?`);
  const seeds = sent.filter(({ temperature }) => temperature > 0).map(({ seed }) => seed);
  expect(seeds.sort()).toEqual([0, 0, 1, 1, 2, 2]);

  await server.stop();
  expect((await run(['check'])).gate.passed).toBe(true);
});
