import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { runExample } from '../support/example-servers.ts';
import { ACTIONLINT, PYTHON } from '../support/programs.ts';
import { ROOT, samefacts } from '../support/workspace.ts';

test("the Python example records, replays and checks, streaming through OpenAI's own client", async () => {
  const home = (name) => join(ROOT, 'scenarios/python-agent', name);
  const example = parse(readFileSync(home('scenario.yaml'), 'utf8'));
  const pipeline = { python: home(example.pipeline.python), interpreter: PYTHON };
  const { model } = await runExample((folder, live) =>
    folder.write('scenario.yaml', stringify({ ...example, questions: home(example.questions), pipeline, live })),
  );
  expect(model.requests.map(({ json }) => json.stream)).toEqual(Array(24).fill(true));
  expect(model.requests[0].headers['user-agent']).toMatch(/^OpenAI\/Python/);
}, 600_000);

const WORKFLOWS = join(ROOT, 'scenarios/github-actions');

test.each(readdirSync(WORKFLOWS))('%s passes actionlint, and uses flags that exist', async (name) => {
  const path = join(WORKFLOWS, name);
  expect(spawnSync(ACTIONLINT, [path], { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
  const commands = [...readFileSync(path, 'utf8').matchAll(/npx samefacts (\w+) (.*)/g)];
  expect(commands.length).toBeGreaterThan(0);
  for (const [, command, rest] of commands) {
    const { stdout } = await samefacts([command, '--help']);
    for (const flag of rest.match(/--[\w-]+/g)) expect(stdout).toContain(`${flag} `);
  }
});
