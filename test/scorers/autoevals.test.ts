import { EmbeddingSimilarity, ExactMatch, Factuality, Levenshtein } from 'autoevals';
import { compare, record } from 'samefacts';
import { expect, test, vi } from 'vitest';
import { chatReply, loopback } from '../support/loopback.ts';
import { workspace } from '../support/workspace.ts';

test("autoevals' scorers are used as they are, and their calls are replayed", async () => {
  const model = await loopback(({ url, json }) => {
    if (url.pathname.endsWith('/embeddings')) {
      const embedding = Buffer.from(new Float32Array(json.input.includes('Paris') ? [1, 0] : [0, 1]).buffer).toString(
        'base64',
      );
      return { object: 'list', model: json.model, data: [{ index: 0, embedding }], usage: { prompt_tokens: 1 } };
    }
    const [, expert, submission] = /Expert\]: (.*?)\n.*Submission\]: (.*?)\n/s.exec(json.messages[0].content);
    const choice = { reasons: `${submission} against ${expert}`, choice: expert === submission ? 'C' : 'D' };
    const reply = chatReply('');
    reply.choices[0].message.tool_calls = [
      { id: '1', type: 'function', function: { name: 'select_choice', arguments: JSON.stringify(choice) } },
    ];
    return reply;
  });
  // Without this it would call its makers' proxy.
  vi.stubEnv('OPENAI_BASE_URL', `${model.origin}/v1`);
  vi.stubEnv('OPENAI_API_KEY', 'none');
  const scenario = {
    kind: 'text',
    questions: [
      { id: 'a', text: 'Capital of France?', outcome: ['Lutetia', 'Paris'] },
      { id: 'b', text: 'Capital of Norway?', outcome: 'Oslo' },
    ],
    recording: workspace().path('study.db'),
    pipeline: () => 'Paris',
    allowSilentTrials: true,
    configs: { only: {} },
    scorers: { Factuality, ExactMatch, Levenshtein, similar: EmbeddingSimilarity.partial({ expectedMin: 0 }) },
  };
  const report = await record(scenario);
  expect(report.configs[0].scores).toMatchObject({ Factuality: 0.5, ExactMatch: 0.5, Levenshtein: 0.5, similar: 0.5 });
  expect(report.rows[0].forecasts[0].reasons).toEqual({ Factuality: 'Paris against Paris' });
  expect(report.scorers[0]).toMatchObject({ modelCalls: { live: 3 }, tokens: { input: 300 } });
  await model.stop();
  expect((await compare(scenario)).configs[0].scores).toEqual(report.configs[0].scores);
  vi.unstubAllEnvs();
});
