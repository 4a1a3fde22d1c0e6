import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importTraffic } from '../../src/commands/import.ts';
import { get, NOW, providerNamed, textResponse, withoutSource, written } from '../providers/wire.ts';
import { reference, workspace } from '../support/workspace.ts';
import { contentsOf } from '../transfer/traffic-files.ts';

const arxiv = providerNamed('arxiv');

function saved(name) {
  const { url, status_code, body } = JSON.parse(readFileSync(reference(`scholarly/${name}`), 'utf8'));
  const request = get(url.split('?')[0], new URL(url).searchParams);
  return { request, body, read: arxiv.readResponse(textResponse(body, status_code), request, NOW) };
}

async function imported(name) {
  const { path } = workspace();
  await importTraffic([reference(`scholarly/${name}`)], { into: path('r.db') });
  return (await contentsOf(path('r.db')))[0];
}

test("arXiv's feed gives its papers, and an answer holds each entry as it came", () => {
  const { request, body, read } = saved('arxiv-search.json');
  expect(read.documents).toHaveLength(10);
  expect(read.documents[0]).toMatchObject({
    url: 'http://arxiv.org/abs/2202.12139v1',
    title: 'Testing Deep Learning Models: A First Comparative Study of Multiple Testing Techniques',
    text: expect.stringMatching(/^Deep Learning \(DL\) has .* its results\.$/),
    published: '2022-02-24T15:05:19.000Z',
  });
  const answer = arxiv.writeResponse(read.documents, request, arxiv.readRequest(request, NOW));
  const entries = (feed) => feed.toString().match(/<entry>.*?<\/entry>/gs);
  expect(entries(answer.body)).toEqual(entries(body));
  const newest = get(request.url.origin + request.url.pathname, { search_query: 'x', sortBy: 'submittedDate' });
  const sorted = arxiv.readResponse(
    arxiv.writeResponse(read.documents, newest, arxiv.readRequest(newest, NOW)),
    newest,
    NOW,
  );
  const dates = ({ documents }) => documents.map(({ published }) => published);
  expect(dates(sorted)).toEqual(dates(read).sort().reverse());
});

test("arXiv's error is quoted", () => {
  expect(saved('arxiv-error.json').read).toEqual({ error: 'HTTP 400: incorrect id format for abc' });
});

test("Semantic Scholar's search gives its titles, and an answer has just the fields asked for", async () => {
  const { provider, query, documents, url, body } = await imported('semantic-scholar-search.yaml');
  expect([provider, query, documents.length]).toEqual(['semantic-scholar', 'turing', 100]);
  expect(documents[4]).toMatchObject({
    url: 'https://www.semanticscholar.org/paper/c1126fbffd6b8547a44c58b192b36b08b18299de',
    title: 'Neural Turing Machines',
    published: null,
  });
  expect(written(provider, get(url.split('?')[0], new URL(url).searchParams), documents).data).toEqual(
    JSON.parse(body).data,
  );
});

test("Semantic Scholar's snippets are documents", async () => {
  const { documents } = await imported('semantic-scholar-snippet.yaml');
  expect(withoutSource(documents)).toMatchObject([
    { title: 'Computing Machinery and Intelligence', text: expect.stringMatching(/^The Turing test, originally/) },
    { url: 'https://api.semanticscholar.org/CorpusID:12345678?chunk=body-1024' },
  ]);
});
