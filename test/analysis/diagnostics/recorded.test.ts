import { record, replay } from 'samefacts';
import { expect, test } from 'vitest';
import { loopback, tavilyReply } from '../../support/loopback.ts';
import { workspace } from '../../support/workspace.ts';

const PERMIT = { url: 'https://news.test/permit', title: '', text: 'the permit was granted' };
const STRIKE = { url: 'https://news.test/strike', title: '', text: 'a strike began' };

test("any pipeline's rationale is held against what its own trial was served", async () => {
  const server = await loopback(({ json }) =>
    json ? tavilyReply(json.query, json.query === 'permit' ? [PERMIT] : [STRIKE]) : 'the rules of the town',
  );
  const scenario = {
    questions: [{ id: 'mill', text: 'Will the mill open?' }],
    recording: workspace().path('own.db'),
    evidence: { sources: [{ provider: 'tavily', origin: server.origin }] },
    configs: {
      permit: { params: { query: 'permit' } },
      strike: { params: { query: 'strike' } },
      pooled: { params: { query: 'was the permit granted' } },
    },
    async pipeline({ config }) {
      const body = JSON.stringify({ query: config.params.query, max_results: 1 });
      await fetch(`${server.origin}/search`, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
      await fetch(`${server.origin}/rules`);
      return { probability: 0.6, rationale: `${PERMIT.text} ${PERMIT.url} ${server.origin}/rules` };
    },
  };
  await record(scenario, { configs: ['permit', 'strike'] });
  const { diagnostics } = await replay(scenario);
  const supported = { tfidf: expect.closeTo(1, 12), jaccard: 1, citedUrls: 2, unserved: [] };
  expect(diagnostics.support).toMatchObject([
    { config: 'permit', ...supported },
    { config: 'strike', jaccard: 1 / 7, unserved: [{ question: 'mill', url: PERMIT.url }] },
    { config: 'pooled', ...supported },
  ]);
  expect(diagnostics.warnings).toEqual([expect.stringMatching(/^In "strike", 1 of 2 URLs/)]);
});

test('a large study is judged on a sample of whole questions, and says so', async () => {
  const { diagnostics } = await record({
    questions: Array.from({ length: 210 }, (_, at) => ({ id: `q${at}`, text: `Will mill ${at} open?` })),
    recording: workspace().path('large.db'),
    allowSilentTrials: true,
    configs: { panel: { members: 10 } },
    pipeline: () => ({ probability: 0.5, rationale: 'A guess.' }),
  });
  expect(diagnostics.support).toMatchObject([{ rationales: 2000, of: 2100, withoutDocuments: 2000, tfidf: null }]);
});
