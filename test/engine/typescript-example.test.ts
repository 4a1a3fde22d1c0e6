import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runExample } from '../support/example-servers.ts';
import { ROOT } from '../support/workspace.ts';

test('the Tavily and OpenAI example records, replays and checks', async () => {
  const example = (name) => JSON.stringify(join(ROOT, 'scenarios/tavily-openai', name));
  const { model } = await runExample((folder, live) =>
    folder.write(
      'scenario.ts',
      `import example from ${example('scenario.ts')};
       export default { ...example, questions: ${example('questions.csv')}, live: ${JSON.stringify(live)} };`,
    ),
  );
  expect(model.requests).toHaveLength(24);
});
