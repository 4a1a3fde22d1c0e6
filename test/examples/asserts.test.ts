import { expect, test } from 'vitest';
import { asserts } from '../../scenarios/shared/asserts.ts';

test.each([
  ['That is CORRECT.', 'correct', true],
  ['That is incorrect.', 'correct', false],
  ['That is not correct.', 'correct', false],
  ['You are correct.\n**Answer:** incorrect', 'correct', false],
  ['Answer: Sydney. No, wait. Answer: Canberra', 'Canberra', true],
  ['Sydney, not Canberra', 'Canberra', false],
  ['Nigeria', 'Niger', false],
  ['18', '8', false],
  ['8.5', '8', false],
  ['Zürich', 'rich', false],
  ['It is Bogotá.', 'Bogotá', true],
  ['It is Bogota\u0301.', 'Bogotá', true],
  ['Это неверно', 'верно', false],
  ['Это верно', 'верно', true],
  ['首都は東京です', '東京', true],
  ['São\n Paulo', 'são paulo', true],
  ['São Tomé or Paulo', 'São Paulo', false],
  ['', 'correct', false],
])('%j asserts %j: %s', (reply, answer, expected) => {
  expect(asserts(reply, answer)).toBe(expected);
});
