import { expect, test } from 'vitest';
import { importTraffic, replay } from '../../src/index.ts';
import { reference, workspace } from '../support/workspace.ts';
import { contentsOf } from '../transfer/traffic-files.ts';

test("the first crewai run's evidence answers the second run's queries, through Exa's SDK", async () => {
  const { path } = workspace();
  const searchesOf = async (run) => {
    await importTraffic([reference(`traffic/agent-runs/crewai-openai-exa-${run}.yaml.gz`)], {
      into: path(`${run}.db`),
      question: 'agents',
    });
    return (await contentsOf(path(`${run}.db`))).filter(({ kind }) => kind === 'search');
  };
  const [first, second] = [await searchesOf('a'), await searchesOf('b')];
  const recorded = first.flatMap(({ documents }) => documents);
  expect(second.filter(({ query }) => first.some((search) => search.query === query))).toEqual([]);

  const answers = [];
  const report = await replay(
    {
      questions: [{ id: 'agents', text: 'What happened in autonomous agents in 2025?' }],
      recording: path('a.db'),
      configs: { second: {} },
      async pipeline() {
        const exa = new (await import('exa-js')).Exa('none');
        for (const { asked } of second) {
          const { query, ...options } = JSON.parse(asked);
          answers.push({ options, results: (await exa.search(query, options)).results });
        }
        return 0.5;
      },
    },
    { offline: true },
  );

  expect(report).toMatchObject({ trusted: true, configs: [{ evidence: { exact: 0, pool: 3, missed: 0 } }] });
  for (const { options, results } of answers) {
    expect(new Set(results.map(({ url }) => url)).size).toBe(10);
    for (const { url, text, publishedDate } of results) {
      expect(
        recorded.some((document) => document.url === url && document.text === text),
        url,
      ).toBe(true);
      if (publishedDate && options.startPublishedDate) expect(publishedDate >= options.startPublishedDate).toBe(true);
    }
  }
  // The third query is about governance, as the first run's last was.
  expect(answers[2].results[0].url).toBe(first.at(-1).documents[0].url);
});
