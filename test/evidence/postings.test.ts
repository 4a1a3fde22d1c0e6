import { expect, test } from 'vitest';
import { invert } from '../../src/evidence/ranking/postings.ts';

const MANY = 70_000;

test('postings hold counts, documents and words past 16 bits', () => {
  const counted = invert(2, (index) => new Map([['a', index * MANY + 1]]));
  expect([...counted.of('a')]).toEqual([0, 1, 1, MANY + 1]);
  const wide = invert(MANY, (index) => new Map([[`w${index}`, 2]]));
  expect([...wide.of(`w${MANY - 1}`)]).toEqual([MANY - 1, 2]);
});
