import { describe, expect, test } from 'vitest';
import { jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { mcp } from '../../src/providers/mcp/mcp.ts';
import { writeToolResult } from '../../src/providers/mcp/tool-result.ts';
import { stdioAddress } from '../../src/traffic/mcp/server-address.ts';

const NOW = new Date('2025-06-01T00:00:00Z');
const call = (name, args) =>
  parseRequest({
    method: 'POST',
    url: 'https://mcp.samefacts.invalid/stdio/server',
    headers: {},
    body: Buffer.from(JSON.stringify({ method: 'tools/call', params: { name, arguments: args } })),
  });
const SEARCH = call('search', { query: 'old query' });
const documentsIn = (result) => mcp.readResponse(jsonResponse({ result }), SEARCH, NOW).documents;
const text = (...texts) => ({ content: texts.map((words) => ({ type: 'text', text: words })) });

const ITEMS = ['alpha', 'beta'].map((word) => ({
  url: `https://a.test/${word}`,
  title: word,
  snippet: `On ${word}`,
  date: '2025-05-01',
}));
const WRAPPED = { query: 'old query', answer: 'SECRET', count: 2, images: [], results: ITEMS };
const labelled = ({ url, title, snippet, date }) =>
  `Title: ${title}\nURL: ${url}\nPublished: ${date}\n\n${snippet}, as https://b.test says`;
const numbered = ({ url, title, snippet }, at) => `${at + 1}. ${title}\n   URL: ${url}\n   Summary: ${snippet}`;

describe.each([
  ['a JSON list', text(JSON.stringify(ITEMS))],
  ['a list in a JSON object', text(JSON.stringify(WRAPPED))],
  ['a nested list', text(JSON.stringify({ web: { results: ITEMS } }))],
  ['structured content with its JSON', { ...text(JSON.stringify(WRAPPED)), structuredContent: WRAPPED }],
  ['structured content with a summary', { ...text('SECRET'), structuredContent: WRAPPED }],
  ['a block each', { ...text(...ITEMS.map((item) => JSON.stringify(item))), structuredContent: { result: ITEMS } }],
  [
    'links',
    {
      content: ITEMS.map(({ url, title, snippet }) => ({
        type: 'resource_link',
        uri: url,
        name: title,
        description: snippet,
      })),
    },
  ],
  ['labelled lines', text(`Answer: SECRET\n\n${ITEMS.map(labelled).join('\n\n')}`)],
  ['numbered paragraphs', text(`Found SECRET:\n\n${ITEMS.map(numbered).join('\n\n')}`)],
  ['a line each', text(ITEMS.map(({ url, snippet }) => `- ${snippet} (${url})`).join('\n'))],
])('a search tool that returns %s', (_, result) => {
  const served = (documents) => {
    const { documents: items } = JSON.parse(mcp.writeResponse(documents, SEARCH, { kind: 'search' }).body);
    return writeToolResult(items, 'new query', { query: 'old query', result });
  };

  test('gives each result to the pool', () => {
    expect(documentsIn(result)).toMatchObject(
      ITEMS.map(({ url, snippet }) => ({ url, text: expect.stringContaining(snippet) })),
    );
  });

  test("is answered in its own shape, with another source's documents too", () => {
    const foreign = { url: 'https://c.test/gamma', title: 'gamma', text: 'On gamma', published: null };
    const written = served([documentsIn(result)[1], foreign]);
    expect(documentsIn(written).map(({ url }) => url)).toEqual(['https://a.test/beta', foreign.url]);
    expect(written.content).toHaveLength(result.content.length);
    expect(Object.keys(written.structuredContent ?? {})).toEqual(Object.keys(result.structuredContent ?? {}));
  });

  test('says nothing of the recorded answer when nothing is found', () => {
    const written = served([]);
    expect(documentsIn(written)).toEqual([]);
    expect(JSON.stringify(written)).not.toMatch(/SECRET|alpha|beta|old query/);
  });
});

test('dates are read, so that late documents are audited', () => {
  for (const result of [text(JSON.stringify(ITEMS)), text(ITEMS.map(labelled).join('\n\n'))])
    expect(documentsIn(result)[0].published).toMatch(/^2025-05-01/);
});

test('only a tool that is named as a search, and has a query, is one', () => {
  const read = (name, args) => mcp.readRequest(call(name, args), NOW);
  expect(read('tavily-search', { query: 'x', max_results: 3, includeDomains: ['a.test'] })).toMatchObject({
    query: 'x',
    count: 3,
    includeDomains: ['a.test'],
  });
  expect([read('query', { query: 'SELECT 1' }), read('search', { id: 7 })]).toEqual([undefined, undefined]);
});

test("a stdio server's name outlives a move and a new key, and no other change", () => {
  const name = (folder, { args = [], env = {}, script = 'news/index.js', node = '/usr/bin/node' } = {}) => {
    const client = { cwd: folder, env: { HOME: folder } };
    return stdioAddress(
      { command: [node, `${folder}/${script}`, ...args], cwd: folder, env: { ...client.env, ...env }, client },
      folder,
    );
  };
  const withKey = (key) => ({
    args: [
      '--api-key',
      key,
      `--token=${key}`,
      '--header',
      `Authorization: Bearer ${key}`,
      `https://u:${key}@a.test/?apiKey=${key}`,
    ],
    env: { NEWS_API_KEY: key },
  });
  expect(name('/home/a', withKey('one'))).toBe(name('/ci/b', { ...withKey('other'), node: '/opt/node' }));
  const others = [
    {},
    { script: 'papers/index.js' },
    { args: ['--index', 'a'] },
    { args: ['--index', 'b'] },
    { env: { INDEX: 'a' } },
  ];
  expect(new Set(others.map((other) => name('/home/a', other))).size).toBe(others.length);
});
