// Makes test/fixtures/release/providers.db with a build of release 10a48ac, from simulated replies.
// Usage: node scripts/make-provider-fixture.mjs <the release's dist/cli/main.js>
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createJiti } from 'jiti';

const cwd = fileURLToPath(new URL('../test/fixtures/release', import.meta.url));
const { headers, MODEL_CALL, PLAIN, searches } = await createJiti(import.meta.url).import(join(cwd, 'providers.ts'));

const story = (name, page_age) => ({
  url: `https://news.example/${name}`,
  title: name,
  description: 'Rates.',
  page_age,
});
const replies = [
  { as_dicts: [{ article_url: 'https://news.example/old', title: 'Old', summary: 'Rates.', pub_date: '2026-01-02' }] },
  {
    type: 'search',
    web: { results: [{ ...story('undated'), id: 'LONG', cluster: [story('nested', '2026-01-30')] }] },
    news: { results: [story('late', '2026-01-30')] },
  },
  { search_metadata: { status: 'Success' }, news_results: [] },
  { query: { search: [{ title: 'Rate', pageid: 7, snippet: 'Rates.', timestamp: '2026-01-03T00:00:00Z' }] } },
  { status: 'ok', totalResults: 0, articles: [] },
  '<feed><entry><id>http://arxiv.org/abs/1v1</id><title>On rates</title></entry></feed>',
  { esearchresult: { idlist: ['7'] } },
  { data: { content: 'Rates.' } },
];
const textOf = (reply) =>
  typeof reply === 'string' ? reply : JSON.stringify(reply).replace('"LONG"', '9007199254740993');
const entry = (request, reply) => ({
  startedDateTime: '2026-02-01T00:00:00Z',
  request,
  response: { status: 200, content: { text: textOf(reply) } },
});
const pairs = Object.entries(headers).map(([name, value]) => ({ name, value }));
const entries = [
  ...[...searches('rates'), ...PLAIN].map((url, at) => entry({ method: 'GET', url, headers: pairs }, replies[at])),
  entry(
    { method: 'POST', url: 'https://api.anthropic.com/v1/messages', postData: { text: JSON.stringify(MODEL_CALL) } },
    { type: 'message', content: [{ type: 'text', text: 'Yes.' }] },
  ),
];

rmSync(join(cwd, 'providers.db'), { force: true });
writeFileSync(join(cwd, 'q.har'), JSON.stringify({ log: { entries } }));
try {
  for (const line of [
    'import q.har --into providers.db',
    'replay providers.ts --offline',
    'accept providers.ts',
    'check providers.ts',
  ]) {
    execFileSync(process.execPath, [resolve(process.argv[2]), ...line.split(' ')], { cwd, stdio: 'inherit' });
  }
} finally {
  rmSync(join(cwd, 'q.har'));
}
