import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { jsonOf, jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { SEARCH_APIS } from '../../src/providers/index.ts';
import { DOCUMENTS, EUTILS, QUERY, SEARCHES } from './searches.ts';
import { get, NOW, providerNamed, textResponse } from './wire.ts';

/** What a client reads when these documents are served. PubMed's gets their ids, and fetches the rest. */
function served(name, request, documents) {
  const provider = providerNamed(name);
  const through = (asked) =>
    provider.readResponse(provider.writeResponse(documents, asked, provider.readRequest(asked, NOW)), asked, NOW)
      .documents;
  if (name !== 'pubmed') return through(request);
  const listed = through(request).map(({ url }) => url);
  const fetched = through(
    get(`${EUTILS}/efetch.fcgi`, { db: 'pubmed', id: listed.map((url) => url.match(/\d+/)).join() }),
  );
  expect(fetched.map(({ url }) => url)).toEqual(listed);
  const named = (address) => documents.find((each) => provider.collection.addressesOf(each).includes(address));
  return fetched.map((document) => ({ ...document, url: named(document.url).url }));
}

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
      const documents = served(name, request, DOCUMENTS);
      expect(documents).toMatchObject(DOCUMENTS);
      expect(write(documents).body.toString()).toBe(write(DOCUMENTS).body.toString());
      expect(read(write([]))).toEqual({ documents: [] });
    });

    test("serves every other provider's documents", () => {
      for (const [other, theirs] of SEARCHES) {
        const documents = served(other, theirs, DOCUMENTS);
        expect(served(name, request, documents.toReversed()), other).toMatchObject(DOCUMENTS.toReversed());
      }
    });

    test('quotes an error under any status', () => {
      const respond = typeof failure === 'string' ? textResponse : jsonResponse;
      for (const status of [200, 400, 429]) expect(read(respond(failure, status)).error).toContain('No credit');
      expect(read(textResponse('<h1>Bad   gateway</h1>', 502))).toEqual({ error: 'HTTP 502: <h1>Bad gateway</h1>' });
    });

    test('takes words in place of results for an error, unless they say that nothing matched', () => {
      expect(read(jsonResponse({ detail: 'Rate limit exceeded' }))).toEqual({ error: 'Rate limit exceeded' });
      const empty = jsonOf(write([]).body);
      if (!empty) return;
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
      const isJson = jsonOf(Buffer.from(reply)) !== undefined;
      fc.assert(
        fc.property(fc.nat(60), fc.jsonValue({ maxDepth: 2 }), (position, wrong) => {
          let at = 0;
          const replace = (value) => (at++ === position ? wrong : value);
          const result = read(
            isJson
              ? jsonResponse(JSON.parse(reply, (_key, value) => replace(value)))
              : textResponse(
                  reply.replace(/<[^>]*>|[^<\n]+/g, (part) => (at++ === position ? JSON.stringify(wrong) : part)),
                ),
          );
          for (const { url, text } of result.documents ?? [])
            expect([typeof url, typeof text]).toEqual(['string', 'string']);
          write(result.documents ?? []);
        }),
      );
    });

    test('never takes a reply that was cut short for a shorter list', () => {
      const { headers, body } = write(DOCUMENTS);
      // Plain text has no end to miss. The connection's own framing guards that.
      const lengths = headers['content-type'].startsWith('text/plain') ? [0] : [0.3, 0.5, 0.7, 0.9];
      for (const share of lengths) {
        expect(read(textResponse(body.subarray(0, body.length * share)))).toHaveProperty('unreadable');
      }
    });

    test('widens the count and nothing else', () => {
      const before = provider.readRequest(request, NOW);
      const widened = (count) => provider.readRequest(parseRequest(provider.widen(request, count)), NOW);
      expect({ ...widened(8), offset: 0 }).toEqual({ ...before, offset: 0, count: filters.count ?? 8 });
      expect(widened(9999).count).toBeLessThanOrEqual(500);
    });
  },
);
