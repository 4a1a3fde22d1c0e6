import { describe, expect, test, vi } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { defineProvider, frozenSearch } from '../../src/index.ts';
import { loopback } from '../support/loopback.ts';
import { contentsOf } from '../transfer/traffic-files.ts';
import { servedTo, trials } from './trials.ts';
import { get, NOW } from './wire.ts';

describe('defineProvider', () => {
  const HITS = [
    { link: 'https://a.example/1', body: 'The bank held rates.', date: '2026-01-05T00:00:00.000Z' },
    { link: 'https://a.example/2', body: 'Unemployment rose.', date: '2025-06-01T00:00:00.000Z' },
  ];
  const definition = {
    name: 'archive',
    hosts: ['archive.example'],
    path: '/v1/find',
    credentials: ['door'],
    search: ({ q, size, since }) => ({ query: q, count: size, after: since }),
    documents: ({ hits }) => hits.map((hit) => ({ url: hit.link, text: hit.body, published: hit.date })),
    reply: (documents) => ({
      hits: documents.map(({ url, text, published }) => ({ link: url, body: text, date: published })),
    }),
  };

  test('records, redacts, and answers new queries with their count and filters', async () => {
    const server = await loopback(() => ({ hits: HITS }));
    const { record, replay, seen, recording } = trials(
      async ({ options }) =>
        (await (await fetch(`https://archive.example/v1/find?door=sesame&${options}`)).json()).hits,
      {
        evidence: { providers: [defineProvider(definition)] },
        live: { routes: { 'https://archive.example': server.origin } },
      },
    );
    await record({ first: { options: 'q=economy' } });
    await replay({ one: { options: 'q=unemployment&size=1' }, recent: { options: 'q=unemployment&since=2026-01-01' } });
    expect(seen).toEqual({ first: HITS, one: [HITS[1]], recent: [HITS[0]] });
    expect(await contentsOf(recording)).toMatchObject([
      { provider: 'archive', url: expect.stringContaining('door=REDACTED') },
    ]);
  });

  test('a reply that it cannot read is never "no results"', () => {
    const read = (body, more = {}) =>
      defineProvider({ ...definition, ...more }).readResponse(
        jsonResponse(body),
        get('https://archive.example/v1/find'),
        NOW,
      );
    expect(read({ error: 'No credit' })).toEqual({ error: 'No credit' });
    expect(read({ hits: [], problem: 'Shut' }, { error: (body) => body.problem })).toEqual({ error: 'Shut' });
    expect(read({ items: [] }).unreadable).toContain('could not be read by its "documents" function');
    expect(read({ hits: [{ body: 'No link' }] }).unreadable).toContain('gave no url');
  });

  test.each([
    [{ host: ['a.example'] }, 'Did you mean "hosts"?'],
    [{ hosts: ['https://a.example'] }, 'give a host name alone'],
    [{ reply: undefined }, 'reply: expected a function'],
    [{ name: 'tavily' }, 'a built-in provider has this name'],
  ])('%j is refused', (wrong, message) => {
    expect(() => defineProvider({ ...definition, ...wrong })).toThrow(message);
  });
});

describe('frozenSearch', () => {
  const CHUNKS = [
    {
      pageContent: 'The bank held rates.',
      metadata: { source: 'minutes.pdf', date: new Date('2026-01-05'), tags: new Set(['a']) },
    },
    {
      pageContent: 'Unemployment rose.',
      metadata: { source: 'minutes.pdf', offset: 10n, vector: Float32Array.of(0.5) },
    },
  ];
  const first = { query: 'economy', k: 2 };

  test("gives back the user's own objects, recorded or from the pool, and calls the function once", async () => {
    const store = vi.fn(async (_query, { k }) => CHUNKS.slice(0, k));
    const search = frozenSearch(store, { name: 'filings' });
    const { record, replay, seen, recording } = trials(({ query, k }) => search(query, { k }));
    await record({ first });
    seen.first = undefined;
    const report = await replay({
      first,
      reworded: { query: 'unemployment', k: 1 },
      none: { ...first, evidence: 'none' },
    });
    expect(seen).toEqual({ first: CHUNKS, reworded: [CHUNKS[1]], none: [] });
    expect(servedTo(report, 'reworded')).toMatchObject({ pool: 1, missed: 0 });
    expect(store).toHaveBeenCalledOnce();
    expect((await contentsOf(recording))[0]).toMatchObject({
      query: 'economy',
      documents: [{ published: '2026-01-05T00:00:00.000Z' }, {}],
    });
    expect((await search('outside a trial', { k: 1 }))[0]).toBe(CHUNKS[0]);
  });

  test("wraps an MCP tool, whose failure is the pipeline's error and is not frozen", async () => {
    const content = ['The bank held rates.', 'Unemployment rose.'].map((text) => ({ type: 'text', text }));
    const replies = [{ isError: true, content: [{ type: 'text', text: 'Index offline' }] }, { content }];
    const search = frozenSearch(async () => replies.shift(), {
      name: 'mcp search',
      documents: (result) => result.content.map(({ text }) => ({ url: `mcp:${text.length}`, text })),
      reply: (documents) => ({ content: documents.map(({ text }) => ({ type: 'text', text })) }),
    });
    const { record, replay, seen } = trials(({ query, k }) => search({ query, limit: k }));
    await record({ first });
    expect(seen.first).toEqual({ thrown: 'Index offline' });
    await record({ first });
    const report = await replay({
      reworded: { query: 'unemployment', k: 1 },
      exact: { query: 'new', k: 1, evidence: 'exact' },
    });
    expect(seen).toEqual({
      first: { content },
      reworded: { content: [content[1]] },
      exact: { thrown: expect.stringContaining('economy') },
    });
    expect(servedTo(report, 'exact').missed).toBe(1);
  });

  test.each([
    [() => ({ rows: [] }), ['q'], 'did not return a list'],
    [() => [{ id: 1, body: 'x' }], ['q'], 'has no text or no url'],
    [() => [], [[0.1, 0.2]], 'no query in the arguments'],
  ])(
    'a set-up that cannot work stops the command, even when the pipeline catches it (%#)',
    async (store, args, message) => {
      const search = frozenSearch(store, { name: 'filings' });
      await expect(trials(() => search(...args)).record({ first })).rejects.toThrow(message);
    },
  );
});
