import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRecord } from '../../src/domain/json.ts';
import { Inspector } from '../../src/evidence/inspector.ts';

const SEEDED = { seed: 6, numRuns: 200 };
const inspector = new Inspector();

function keyOf({ query = [], body = '', headers = {}, method = 'POST', path = '/data' }) {
  const url = `https://example.test${path}?${new URLSearchParams(query)}`;
  return inspector.inspect({ method, url, headers, body: Buffer.from(body) }, () => new Date(0)).key;
}

function reversedKeys(value) {
  if (Array.isArray(value)) return value.map(reversedKeys);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([name, inner]) => [name, reversedKeys(inner)]),
  );
}

const name = fc.stringMatching(/^f[a-z]{0,3}$/);
const text = fc.string({ unit: 'grapheme', maxLength: 8 });
const pairs = fc.uniqueArray(fc.tuple(name, text), { selector: ([first]) => first, maxLength: 5 });
const object = fc.dictionary(name, fc.jsonValue({ maxDepth: 3 }), { maxKeys: 4 });
const apiKey = fc.stringMatching(/^tvly-[A-Z][0-9][a-zA-Z0-9]{20,30}$/);

test('the order of JSON keys and query parameters, spacing and the client play no part', () => {
  const property = fc.property(object, pairs, fc.string(), (json, query, client) => {
    const respelled = {
      query: query.toReversed(),
      body: JSON.stringify(reversedKeys(json), null, 2),
      headers: { 'user-agent': client, 'x-request-id': client },
    };
    expect(keyOf(respelled)).toBe(keyOf({ query, body: JSON.stringify(json) }));
  });
  fc.assert(property, SEEDED);
});

test('the API key plays no part, wherever it is sent and whether it is there at all', () => {
  const property = fc.property(object, pairs, apiKey, (json, query, key) => {
    const plain = { query, body: JSON.stringify(json) };
    const keys = [
      keyOf({ ...plain, headers: { authorization: `Bearer ${key}` } }),
      keyOf({ ...plain, query: [...query, ['api_key', key]] }),
      keyOf({ ...plain, query: [['key', key], ...query] }),
      keyOf({ ...plain, body: JSON.stringify({ ...json, apiKey: key }) }),
    ];
    expect(new Set(keys)).toEqual(new Set([keyOf(plain)]));
  });
  fc.assert(property, SEEDED);
});

test('two JSON bodies share a key only if they are equal', () => {
  const small = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(5, '5', null, '', 0, false, 'null'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom('a', 'b', '__proto__', 'toJSON'), tie('value'), { maxKeys: 2 }),
    ),
  })).value;
  const sorted = (value) =>
    JSON.stringify(value, (_, inner) =>
      isRecord(inner)
        ? {
            entries: Object.keys(inner)
              .sort()
              .map((key) => [key, inner[key]]),
          }
        : inner,
    );
  const property = fc.property(fc.array(small, { minLength: 20, maxLength: 20 }), (values) => {
    const keys = values.map((value) => keyOf({ body: JSON.stringify({ value }) }));
    expect(new Set(keys).size).toBe(new Set(values.map(sorted)).size);
  });
  fc.assert(property, { ...SEEDED, numRuns: 100 });
});

test('any other change makes another request', () => {
  const long = fc.bigInt({ min: 10n ** 17n, max: 10n ** 22n });
  const property = fc.property(pairs, text, long, fc.uint8Array({ minLength: 1 }), (query, value, id, bytes) => {
    const keys = [
      keyOf({ query }),
      keyOf({ query, method: 'PUT' }),
      keyOf({ query, path: '/Data' }),
      keyOf({ query, headers: { range: 'bytes=0-9' } }),
      keyOf({ query: [...query, ['q', value]] }),
      keyOf({ query: [...query, ['q', value], ['q', `${value}x`]] }),
      keyOf({ query: [...query, ['q', `${value}x`], ['q', value]] }),
      keyOf({ query, body: `{"id":${id}}` }),
      keyOf({ query, body: `{"id":${id + 1n}}` }),
      keyOf({ query, body: `{"id":"${id}"}` }),
      keyOf({ query, body: Buffer.from([0xfe, ...bytes]) }),
      keyOf({ query, body: Buffer.from([0xff, ...bytes]) }),
    ];
    expect(new Set(keys).size).toBe(keys.length);
  });
  fc.assert(property, SEEDED);
});
