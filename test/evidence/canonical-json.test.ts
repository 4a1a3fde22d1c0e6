// Stored keys and digests are hashes of this text, so it may never change.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../src/domain/json.ts';

test('a text, a field name and a number are each spelt as JSON.stringify spells them', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...' !"#[\\]~\x7f\n\x1fé\ud800') }),
  );
  const property = fc.property(text, fc.oneof(text, fc.double()), (name, value) => {
    expect(canonicalJson({ [name]: [value] })).toBe(JSON.stringify({ [name]: [value] }));
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 1000,
    examples: [
      ['a\n', -0],
      ['', Infinity],
      ['"', Number.NaN],
    ],
  });
});

test('fields are sorted as text, and those that are undefined are left out', () => {
  expect(canonicalJson({ b: 1, 10: null, 9: true, a: undefined })).toBe('{"10":null,"9":true,"b":1}');
});

test('a few fields come in the same order as many', () => {
  const names = fc.uniqueArray(fc.string({ unit: 'binary', maxLength: 3 }), { maxLength: 20, size: 'max' });
  const property = fc.property(names, (some) => {
    const fields = some.toSorted().map((name) => `${JSON.stringify(name)}:0`);
    expect(canonicalJson(Object.fromEntries(some.map((name) => [name, 0])))).toBe(`{${fields.join()}}`);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
