import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { SEARCH_APIS } from '../../src/providers/index.ts';
import { DOCUMENTS, QUERY, SEARCHES } from './searches.ts';
import { NOW, providerNamed, textResponse, written } from './wire.ts';

test('the table covers every provider', () => {
  expect(new Set(SEARCHES.map(([name]) => name))).toEqual(new Set(SEARCH_APIS.map(({ name }) => name)));
});

describe.each(SEARCHES.map((row) => [`${row[0]} ${row[1].url.pathname}`, ...row]))(
  '%s',
  (_, name, request, filters, failure) => {
    const provider = providerNamed(name);
    const read = (response) => provider.readResponse(response, request, NOW);
    const write = (documents) => provider.writeResponse(documents, request, provider.readRequest(request, NOW));

    test('reads the query, count, page and filters', () => {
      const plain = { kind: 'search', query: QUERY, count: 3, offset: 0, includeDomains: [], excludeDomains: [] };
      expect(provider.readRequest(request, NOW)).toEqual({ ...plain, ...filters });
    });

    test('leaves other paths and methods alone', () => {
      expect(provider.readRequest({ ...request, url: new URL('/v9/account', request.url) }, NOW)).toBeUndefined();
      expect(provider.readRequest({ ...request, method: 'OPTIONS' }, NOW)).toBeUndefined();
    });

    test('reads back the documents that it writes, and writes them the same again', () => {
      const { documents } = read(write(DOCUMENTS));
      expect(documents).toMatchObject(DOCUMENTS);
      expect(write(documents).body.toString()).toBe(write(DOCUMENTS).body.toString());
      expect(read(write([]))).toEqual({ documents: [] });
    });

    test("serves every other provider's documents", () => {
      for (const [other, theirs] of SEARCHES) {
        const { documents } = providerNamed(other).readResponse(
          jsonResponse(written(other, theirs, DOCUMENTS)),
          theirs,
          NOW,
        );
        expect(read(write(documents.toReversed())).documents, other).toMatchObject(DOCUMENTS.toReversed());
      }
    });

    test('quotes an error under any status', () => {
      for (const status of [200, 400, 429]) expect(read(jsonResponse(failure, status)).error).toContain('No credit');
      expect(read(textResponse('<h1>Bad   gateway</h1>', 502))).toEqual({ error: 'HTTP 502: <h1>Bad gateway</h1>' });
    });

    test('takes words in place of results for an error, unless they say that nothing matched', () => {
      const empty = JSON.parse(write([]).body.toString());
      expect(read(jsonResponse({ detail: 'Rate limit exceeded' }))).toEqual({ error: 'Rate limit exceeded' });
      expect(read(jsonResponse({ ...empty, message: 'No credit' }))).toEqual({ error: 'No credit' });
      expect(read(jsonResponse({ ...empty, message: 'No results found' }))).toEqual({ documents: [] });
    });

    test('never takes a strange reply for no results', () => {
      for (const body of ['', '<html>Sign in</html>', '{"results":[{"url"', '{"hello":1}', '[]']) {
        expect(read(textResponse(body)).unreadable, body).toContain(name);
      }
    });

    test('never throws on a reply with a wrong value in it', () => {
      const reply = write(DOCUMENTS).body.toString();
      fc.assert(
        fc.property(fc.nat(60), fc.jsonValue({ maxDepth: 2 }), (position, wrong) => {
          let at = 0;
          const result = read(jsonResponse(JSON.parse(reply, (_key, value) => (at++ === position ? wrong : value))));
          for (const { url, text } of result.documents ?? [])
            expect([typeof url, typeof text]).toEqual(['string', 'string']);
          write(result.documents ?? []);
        }),
      );
    });

    test('widens the count and nothing else', () => {
      const before = provider.readRequest(request, NOW);
      const widened = (count) => provider.readRequest(parseRequest(provider.widen(request, count)), NOW);
      expect({ ...widened(8), offset: 0 }).toEqual({ ...before, offset: 0, count: name === 'searxng' ? 20 : 8 });
      expect(widened(9999).count).toBeLessThanOrEqual(500);
    });
  },
);
