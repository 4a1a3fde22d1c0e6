import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod';
import { scenarioSchema } from '../../src/scenario/schema.ts';

/** The scenario as YAML or JSON can write it: wherever code is wanted, nothing fits. `vitest -u` publishes it. */
const published = {
  title: 'samefacts scenario',
  ...z.toJSONSchema(scenarioSchema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema._zod.def.type !== 'custom') return;
      Object.assign(jsonSchema, z.safeParse(zodSchema, false).success ? { const: false } : { not: {} });
    },
  }),
};
const fits = new Ajv2020({ validateFormats: false }).compile(published);
const example = parse(readFileSync(new URL('../../scenarios/python-agent/scenario.yaml', import.meta.url), 'utf8'));
const withConfig = (config) => ({ configs: { only: config } });

test('the published schema is the one in the code', async () => {
  await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot('../../schemas/scenario.schema.json');
});

test.each([
  [true, {}],
  [true, { pipeline: 'agent.ts', questions: [{ id: 'a', text: 'A?' }] }],
  [true, withConfig(null)],
  [true, withConfig({ guards: false })],
  [true, withConfig({ members: 3, aggregation: { rule: 'neyman', correlation: 0.3 }, calibration: 'platt' })],
  [true, withConfig({ prompt: { file: 'a.md' }, evidence: 'none', params: { top: [1] } })],
  [true, { guards: { scanners: ['default'], policies: [{ policy: 'limit', calls: 3 }] } }],
  [true, { evidence: { mode: 'exact', sources: [{ provider: 'tavily', origin: 'http://127.0.0.1:8080' }] } }],
  [true, { live: { limits: { 'api.tavily.com': { perMinute: 100 } } }, gate: { margin: 0.02 } }],
  [false, { recording: undefined }],
  [false, { repeat: 3 }],
  [false, { pipeline: { command: 'python3 bot.py' } }],
  [false, { evidence: { mode: 'live' } }],
  [false, { stages: { debate: 'debate.py' } }],
  [false, { guards: { scanners: ['defualt'] } }],
  [false, withConfig({ aggregation: 'average' })],
  [false, withConfig({ members: 0 })],
])('an editor and the loader both say %s to the Python example with %j', (isValid, change) => {
  const scenario = JSON.parse(JSON.stringify({ ...example, ...change }));
  expect([fits(scenario), scenarioSchema.safeParse(scenario).success]).toEqual([isValid, isValid]);
});
