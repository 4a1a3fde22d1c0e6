import { afterEach, expect, test, vi } from 'vitest';
import { Inspector } from '../../src/evidence/inspector.ts';

const KEY = 'x9f8e7d6c5b4a39281706Qz';
const BASE = 'https://example.test/data';
const INNER = `https://inner.test/?api_key=${KEY}`;

function stored({ url = BASE, headers = {}, body = '' }, reply: string) {
  const inspector = new Inspector();
  const seen = inspector.inspect({ method: 'POST', url, headers, body: Buffer.from(body) }, () => new Date());
  const capture = inspector.capture(seen, { status: 200, headers: {}, body: Buffer.from(reply) }, new Date());
  return {
    request: `${capture.url} ${JSON.stringify(capture.requestHeaders)} ${capture.requestBody}`,
    reply: capture.responseBody.toString(),
  };
}

afterEach(() => vi.unstubAllEnvs());

test.each([
  { headers: { 'x-apitoken': KEY } },
  { headers: { accesskey: KEY } },
  { headers: { 'x-authtoken': KEY } },
  { url: `${BASE}?user_key=${KEY}` },
  { url: `${BASE}?serviceKey=${KEY}` },
  { url: `${BASE}?url=${encodeURIComponent(INNER)}` },
  { body: JSON.stringify({ registrationkey: KEY }) },
  { body: JSON.stringify({ auth: { token: KEY } }) },
  { body: JSON.stringify([{ token: KEY }]) },
  { body: JSON.stringify({ urls: [INNER] }) },
  { body: `q=rates&api_key=${KEY}`, headers: { 'content-type': 'text/plain' } },
])('a key is removed from %j and from its echo', (request) => {
  const kept = stored(request, `Hello, ${KEY}.`);
  expect(kept.request).not.toContain(KEY);
  expect(kept.reply).toBe('Hello, REDACTED.');
});

test('a variable that ends in _KEY is a credential only when its value is opaque', () => {
  vi.stubEnv('RATES_KEY', KEY);
  vi.stubEnv('SORT_KEY', 'published-date-2026');
  const kept = stored({ url: `${BASE}/${KEY}/latest` }, 'published-date-2026');
  expect(kept.request).not.toContain(KEY);
  expect(kept.reply).toBe('published-date-2026');
});

test('a slug or a setting is not hunted in documents', () => {
  const page = 'On us-election-2026, from America/Los_Angeles, by Jane-Smith, at https://example.test/home.';
  const cookie = 'tz=America/Los_Angeles; author=Jane-Smith; from=https://example.test/home';
  expect(stored({ url: `${BASE}?key=us-election-2026`, headers: { cookie } }, page).reply).toBe(page);
});
