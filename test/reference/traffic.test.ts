import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { exportTraffic } from '../../src/commands/export.ts';
import { importTraffic } from '../../src/commands/import.ts';
import { parseRequest } from '../../src/domain/http.ts';
import { MODEL_APIS, SEARCH_PROVIDERS } from '../../src/providers/index.ts';
import { withRecording } from '../../src/store/recording.ts';
import { reference, workspace } from '../support/workspace.ts';

const { files } = JSON.parse(readFileSync(reference('traffic/expected.json'), 'utf8'));

async function imported(name) {
  const { path } = workspace();
  const { digest } = await importTraffic([reference(`traffic/${name}`)], { into: path('r.db') });
  const exchanges = await withRecording(path('r.db'), 'read', (recording) =>
    [...recording.exchanges.all()].map((exchange) => ({
      ...exchange,
      documents: recording.documents.of(exchange),
      request: parseRequest(recording.exchanges.request(exchange)),
      response: recording.exchanges.response(exchange),
    })),
  );
  return { path, digest, exchanges };
}

test.each(Object.entries(files))('%s imports as expected, and exports without loss', async (name, expected) => {
  const { path, digest, exchanges } = await imported(name);
  const isBare = expected.format.startsWith('raw');
  expect(exchanges.map(({ status }) => status)).toEqual(isBare ? [200] : expected.statuses);

  const lookups = (wanted) =>
    exchanges.flatMap(({ kind, provider, query, documents, status }, exchange) =>
      kind === wanted
        ? [
            {
              exchange,
              provider,
              kind,
              query: query || null,
              documents: documents.length,
              firstUrl: documents[0]?.url ?? null,
              status: isBare ? null : status,
            },
          ]
        : [],
    );
  expect(lookups('search')).toEqual(expected.searches.map(({ firstTitle: _, ...search }) => search));
  expect(lookups('fetch')).toEqual(expected.fetches);
  expect(
    exchanges.flatMap(({ model }, exchange) =>
      (model?.providerSearches ?? []).map(({ query, urls }) => ({
        exchange,
        query,
        documents: urls.length,
        firstUrl: urls[0] ?? null,
      })),
    ),
  ).toEqual(expected.providerSideSearches.map(({ provider: _, kind: __, ...search }) => search));

  for (const { kind, provider, request, response, documents, model, failure, capturedAt } of exchanges) {
    if (kind === 'model' && !isBare) {
      const call = MODEL_APIS.find((api) => api.name === provider).readRequest(request);
      if (!failure) expect(call.searchesWeb).toBe(expected.providerSideSearches.length > 0);
      if (!failure && !call.stream) expect(model.usage.input).toBeGreaterThan(0);
    }
    expect(failure !== null).toBe(response.status >= 400 || name.includes('error-quota'));
    if (documents.length === 0) continue;
    const wire = SEARCH_PROVIDERS.find((each) => each.name === provider);
    const now = new Date(capturedAt);
    const again = wire.readResponse(
      wire.writeResponse(documents, request, wire.readRequest(request, now)),
      request,
      now,
    );
    const facts = (list) => list.map(({ url, title, text, published }) => ({ url, title, text, published }));
    expect(facts(again.documents)).toEqual(facts(documents));
  }

  for (const format of ['jsonl', 'har']) {
    await exportTraffic(path('r.db'), { output: path(format), format, modelCalls: true });
    expect((await importTraffic([path(format)], { into: path(`${format}.db`) })).digest).toBe(digest);
  }
});

describe('usage, as the providers reported it', () => {
  test('Anthropic counts cached input, and a stream that searched counts its last total', async () => {
    const [written, read] = (await imported('anthropic/prompt-caching.yaml')).exchanges;
    const raw = JSON.parse(read.response.body).usage;
    expect(written.model.usage.cachedInput).toBe(0);
    expect(raw.cache_read_input_tokens).toBeGreaterThan(0);
    expect(read.model.usage).toEqual({
      input: raw.input_tokens + raw.cache_read_input_tokens,
      cachedInput: raw.cache_read_input_tokens,
      output: raw.output_tokens,
    });
    expect((await imported('anthropic/web-search-stream.yaml')).exchanges[0].model.usage.input).toBe(31_772);
  });

  test('a stream that reports no usage has none', async () => {
    expect((await imported('openai-chat/stream-no-usage.har')).exchanges[0].model.usage).toBeNull();
  });
});
