import { aggregate } from 'samefacts/scoring';
import { expect, test } from 'vitest';
import { validate } from '../../src/domain/validate.ts';
import { aggregationSchema, checkAggregation, describeAggregation } from '../../src/scoring/aggregation.ts';

/** Their odds are 1/4, 1, 4 and 16, whose geometric mean is 2. */
const FOUR = [0.2, 0.5, 0.8, 16 / 17];
const fromOdds = (odds) => odds / (1 + odds);

test.each([
  ['mean', (1.5 + 16 / 17) / 4],
  ['median', 0.65],
  ['trimmed-mean', 0.65],
  [{ rule: 'trimmed-mean', trim: 0.2 }, (1.5 + 16 / 17) / 4],
  [{ rule: 'trimmed-mean', trim: 0.25 }, 0.65],
  ['geometric-odds', 2 / 3],
  [{ rule: 'extremize', exponent: 2 }, 0.8],
  [{ rule: 'extremize', exponent: 2, base: 0.8 }, 0.5],
  ['neyman-roughgarden', fromOdds(2 ** ((4 * (Math.sqrt(37) - 2)) / 11))],
  [{ rule: 'neyman', correlation: 0, base: 0.6 }, 0.6 + 2 * ((1.5 + 16 / 17) / 4 - 0.6)],
  [{ rule: 'weighted', weights: [3, 1, 0, 0] }, 0.275],
  [{ rule: 'single', member: 2 }, 0.8],
  [(probabilities) => Math.min(...probabilities), 0.2],
])('%o', (rule, expected) => {
  expect(aggregate(rule, FOUR)).toBeCloseTo(expected, 12);
});

test('one member is left as it is, and certainty stays finite', () => {
  for (const rule of ['mean', 'median', 'trimmed-mean', 'geometric-odds', 'neyman', 'neyman-roughgarden', 'single']) {
    expect(aggregate(rule, [0.3])).toBeCloseTo(0.3, 12);
  }
  expect(aggregate('geometric-odds', [0, 1])).toBeCloseTo(0.5, 9);
  expect(aggregate('neyman', [1, 1, 1])).toBe(0.99);
});

test('members keep their own weights when another abstains', () => {
  const members = [
    { member: 0, probability: 0.2, confidence: 0.9 },
    { member: 2, probability: 0.8, confidence: 0.1 },
  ];
  expect(aggregate({ rule: 'weighted', weights: [1, 100, 3] }, members, 3)).toBeCloseTo(0.65, 12);
  expect(aggregate('confidence-weighted', members, 3)).toBeCloseTo(0.26, 12);
  expect(aggregate({ rule: 'single', member: 1 }, members, 3)).toBeNull();
  expect(aggregate({ rule: 'weighted', weights: [0, 1, 0] }, members, 3)).toBeNull();
  expect(aggregate('mean', [], 3)).toBeNull();
});

test.each([
  ['mean', [], /no probabilities/],
  ['mean', [0.5, 1.2], /Member 1 gave 1.2/],
  ['confidence-weighted', [0.5], /member 0 gave none/],
  [() => Number.NaN, [0.5], /returned NaN/],
  [() => '0.5', [0.5], /returned "0.5"/],
  [{ rule: 'weighted', weights: [1] }, [0.5, 0.5], /1 weights for 2 members/],
])('%o refuses %j', (rule, members, message) => {
  expect(() => aggregate(rule, members)).toThrow(message);
});

test.each([
  ['medain', /Did you mean "median"/],
  [{ rule: 'neymann' }, /Did you mean "neyman"/],
  [{ rule: 'neyman', corelation: 0.3 }, /Did you mean "correlation"/],
  [{ rule: 'neyman', correlation: 3 }, /correlation: Too big/],
  [{ correlation: 0.3 }, /rule: missing/],
  [7, /expected a rule's name/],
])('a scenario with %j is told the fix', (spec, message) => {
  expect(() => validate(aggregationSchema, spec, 'here')).toThrow(message);
});

test('options are checked against the ensemble before anything runs', () => {
  expect(() => checkAggregation('extremize', 3)).toThrow(/exponent: missing/);
  expect(() => checkAggregation({ rule: 'single', member: 3 }, 3, 'configs.a')).toThrow(/configs.a: .* 0 to 2/);
});

test('two spellings of one rule are the same factor', () => {
  expect(describeAggregation('neyman')).toEqual(describeAggregation({ rule: 'neyman', correlation: 0.3 }));
});
