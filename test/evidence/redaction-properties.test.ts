import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Inspector } from '../../src/evidence/inspector.ts';
import { Scrubber } from '../../src/evidence/scrubber.ts';

const SEEDED = { seed: 6, numRuns: 400 };
const URL_BASE = 'https://example.test/data';
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

function capture(request, { status = 200, headers = {}, body = '' }, settings = {}) {
  const inspector = new Inspector(settings);
  const whole = { method: 'POST', url: URL_BASE, headers: {}, ...request, body: Buffer.from(request.body ?? '') };
  const inspected = inspector.inspect(whole, () => new Date(0));
  return inspector.capture(inspected, { status, headers, body: Buffer.from(body) }, new Date(0));
}

/** The letters and digits in the middle of a key are the same in every spelling of it. */
const MIDDLE = 'q7Zk29XbT4mW';
const ends = fc.stringMatching(/^[A-Za-z0-9+/=_.~-]{1,8}$/);
const secret = fc.tuple(ends, ends).map(([start, end]) => start + MIDDLE + end);

const encoded = encodeURIComponent;
const PLACES = {
  bearer: (key) => ({ headers: { authorization: `Bearer ${key}` } }),
  basic: (key) => ({ headers: { authorization: `Basic ${btoa(`me:${key}`)}` } }),
  header: (key) => ({ headers: { 'x-subscription-token': key } }),
  cookie: (key) => ({ headers: { cookie: `theme=dark; session=${key}` } }),
  query: (key) => ({ url: `${URL_BASE}?q=rates&api_key=${encoded(key)}` }),
  'query, as "key"': (key) => ({ url: `${URL_BASE}?key=${encoded(key)}` }),
  'query, not encoded': (key) => ({ url: `${URL_BASE}?api_key=${key}` }),
  userinfo: (key) => ({ url: `https://me:${encoded(key)}@example.test/` }),
  json: (key) => ({ body: JSON.stringify({ q: 'rates', api_key: key }) }),
  'nested json': (key) => ({ body: JSON.stringify({ auth: [{ clientSecret: key }] }) }),
  form: (key) => ({ headers: FORM, body: `password=${encoded(key)}` }),
};
const ECHOES = {
  text: (key) => ({ body: `Invalid key: ${key}.` }),
  php: (key) => ({ body: JSON.stringify({ key }).replaceAll('/', '\\/') }),
  dotnet: (key) => ({ body: JSON.stringify({ key }).replaceAll('+', '\\u002B') }),
  gson: (key) => ({ body: JSON.stringify({ key }).replaceAll('=', '\\u003d') }),
  link: (key) => ({ body: `<a href="/next?k=${encoded(key)}">` }),
  'python link': (key) => ({ body: `/next?k=${encoded(key).replaceAll('%2F', '/')}` }),
  'lower-case link': (key) => ({ body: `/next?k=${encoded(key).replace(/%../g, (code) => code.toLowerCase())}` }),
  header: (key) => ({ headers: { 'x-debug': `saw ${key}` } }),
};

test.each(Object.keys(ECHOES))('a key sent anywhere and echoed as %s is nowhere in what is stored', (echo) => {
  const property = fc.property(
    secret,
    fc.constantFrom(...Object.keys(PLACES)),
    fc.constantFrom(200, 401),
    (key, place, status) => {
      const stored = capture(PLACES[place](key), { status, ...ECHOES[echo](key) });
      expect(JSON.stringify(stored) + stored.requestBody + stored.responseBody).not.toContain(MIDDLE);
    },
  );
  fc.assert(property, { ...SEEDED, numRuns: 150 });
});

test('a reply that does not hold the key is stored byte for byte', () => {
  const key = fc.oneof(secret, fc.constantFrom('none', 'test', 'sk-xxx', 'EMPTY', 'a'));
  const words = ' none test EMPTY a https://news.test/sk-hynix-raises-its-forecast-for-memory-chips-2026?api_key=docs ';
  const property = fc.property(key, fc.constantFrom(...Object.keys(PLACES)), fc.uint8Array(), (key, place, bytes) => {
    const body = Buffer.concat([bytes, Buffer.from(words), bytes]);
    expect(capture(PLACES[place](key), { body }).responseBody).toEqual(body);
  });
  fc.assert(property, SEEDED);
});

test('redacting what was redacted changes nothing, not even the key', () => {
  const property = fc.property(secret, fc.constantFrom(...Object.keys(PLACES)), (key, place) => {
    const once = capture(PLACES[place](key), { body: key });
    const request = { url: once.url, headers: once.requestHeaders, body: once.requestBody };
    expect(capture(request, { body: once.responseBody })).toEqual(once);
  });
  fc.assert(property, SEEDED);
});

test("a user's own names and values are removed too", () => {
  const property = fc.property(secret, (key) => {
    const byName = capture(
      { url: `${URL_BASE}?tenant=${encoded(key)}` },
      { body: key },
      { redact: { names: ['tenant'] } },
    );
    const byValue = capture({ url: `${URL_BASE}/x${encoded(key)}` }, { body: key }, { redact: { values: [key] } });
    expect(byName.url + byName.responseBody + byValue.url + byValue.responseBody).not.toContain(MIDDLE);
  });
  fc.assert(property, SEEDED);
});

test('a stream is scrubbed alike wherever its chunks are cut', () => {
  const word = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom('a', 'b', '/', '😀'), minLength, maxLength });
  const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  const property = fc.property(
    fc.array(word(2, 5), { minLength: 1, maxLength: 3 }),
    word(0, 60),
    cuts,
    (keys, text, sizes) => {
      const scrubber = new Scrubber(keys);
      const stream = scrubber.stream();
      const body = Buffer.from(text);
      const parts = [];
      for (let at = 0, turn = 0; at < body.length; turn++) {
        const end = at + sizes[turn % sizes.length];
        parts.push(stream.push(body.subarray(at, end)));
        at = end;
      }
      expect(Buffer.concat([...parts, stream.end()]).toString()).toBe(scrubber.bytes(body).toString());
    },
  );
  fc.assert(property, SEEDED);
});
