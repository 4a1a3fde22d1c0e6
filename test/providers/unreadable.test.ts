import { expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { replay } from '../../src/commands/replay.ts';
import { workspace } from '../support/workspace.ts';
import { entry, har } from '../transfer/traffic-files.ts';

test('a replay warns of a frozen reply that cannot be read', async () => {
  const [url, json] = ['https://api.tavily.com/search', { query: 'rates' }];
  const { path } = workspace({ 'q.har': har(entry({ url, json, content: { text: '<p>Sign in' } })) });
  await importTraffic([path('q.har')], { into: path('r.db') });
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(json) };
  const pipeline = () => fetch(url, request).then(() => 0.5);
  const scenario = { recording: path('r.db'), questions: [{ id: 'q', text: 'Cut?' }], configs: { only: {} }, pipeline };
  const { configs } = await replay(scenario, { offline: true });
  expect(configs[0].warnings.join()).toMatch(/could not be read.*Sign in/s);
});
