import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { withKind } from '../../src/domain/question.ts';
import { aggregateAnswers } from '../../src/kinds/aggregate.ts';
import { choice } from '../../src/kinds/choice/choice.ts';
import { scoreAnswers } from '../../src/kinds/score-answers.ts';

const options = ['a', 'b', 'c'];
const ofChoice = withKind({ id: 'q', text: '?', options }, 'choice');
const ofText = withKind({ id: 'q', text: '?' }, 'text');
const saying = (...chances) => ({
  probabilities: Object.fromEntries(options.map((option, at) => [option, chances[at]])),
});
const pool = (rule, answers, question, confidences = []) =>
  aggregateAnswers(
    rule,
    answers.map((answer, member) => ({ answer, member, confidence: confidences[member] })),
    answers.length,
    question,
  );
const near = (...weights) =>
  saying(...weights.map((weight) => expect.closeTo(weight / weights.reduce((a, b) => a + b), 9)));

test('linear and log pools, and a median that is scaled to sum to 1', () => {
  const panel = [saying(0.8, 0.1, 0.1), saying(0.2, 0.4, 0.4)];
  expect(pool('mean', panel, ofChoice)).toEqual(near(2, 1, 1));
  expect(pool({ rule: 'weighted', weights: [1, 2] }, panel, ofChoice)).toEqual(near(4, 3, 3));
  expect(pool('log-pool', panel, ofChoice)).toEqual(near(0.4, 0.2, 0.2));
  expect(pool({ rule: 'extremize', exponent: 2 }, panel, ofChoice)).toEqual(near(0.16, 0.04, 0.04));
  expect(pool('median', [...panel, saying(0.3, 0.6, 0.1)], ofChoice)).toEqual(near(3, 4, 1));
  expect(pool('median', [saying(1, 0, 0), saying(0, 1, 0), saying(0, 0, 1)], ofChoice)).toEqual(near(1, 1, 1));
  expect(pool({ rule: 'by-kind', binary: 'neyman', choice: { rule: 'single', member: 1 } }, panel, ofChoice)).toEqual(
    panel[1],
  );
  expect(pool((answers) => answers[0], panel, ofChoice)).toEqual(panel[0]);
  expect(() => pool(() => 0.5, panel, ofChoice)).toThrow(/The aggregation function returned 0.5 to a choice question/);
});

test('rounding is scaled away, and an option is found whatever its case', () => {
  expect(choice.readAnswer({ probabilities: { C: 0.33, ' a': 0.33, b: 0.33 } }, ofChoice)).toEqual(near(1, 1, 1));
  const odd = { ...ofChoice, options: ['__proto__', 'constructor'] };
  const answer = choice.readAnswer({ probabilities: JSON.parse('{"__proto__":0.25,"constructor":0.75}') }, odd);
  expect(scoreAnswers([answer], { ...odd, outcome: '__proto__' }).log).toEqual([-Math.log(0.25)]);
});

test('a vote counts answers that differ only in form together, and the first wins a tie', () => {
  expect(pool('majority', ['Lyon', 'The Paris.', 'paris'], ofText)).toBe('The Paris.');
  expect(pool('majority', ['Lyon', 'Paris'], ofText)).toBe('Lyon');
  expect(pool('majority', ['A', 'the', 'B', 'B'], ofText)).toBe('B');
  expect(pool('majority', ['1.5', '-15', '15', '15'], ofText)).toBe('15');
  expect(pool('majority', [{ answer: [1] }, { answer: { a: 1, b: 2 } }, { answer: { b: 2, a: 1 } }], ofText)).toEqual({
    answer: { a: 1, b: 2 },
  });
  expect(pool({ rule: 'weighted', weights: [3, 1, 1] }, ['Lyon', 'Paris', 'Paris'], ofText)).toBe('Lyon');
  expect(pool('confidence-weighted', ['Lyon', 'Paris', 'Paris'], ofText, [0.9, 0.2, 0.2])).toBe('Lyon');
});

test('exact match and F1 take the best reference, and no answer never matches', () => {
  const scores = scoreAnswers(['The Eiffel Tower!', 'tower tower of Paris', { answer: 1889 }, null], {
    ...ofText,
    outcome: ['eiffel tower', '1889', 'A'],
  });
  expect(scores).toEqual({ exact: [1, 0, 1, 0], f1: [1, expect.closeTo(1 / 3), 1, 0] });
});

test('a fitted exponent finds how overconfident choices are, and is scored out of sample', async () => {
  // The outcomes fall 6 to 3 to 1, and every answer is those shares to the power 1.5.
  const bold = [0.6, 0.3, 0.1].map((share) => share ** 1.5);
  const answer = saying(...bold.map((weight) => weight / (bold[0] + bold[1] + bold[2])));
  const drawn = [...'aaaaaabbbc'.repeat(10)].map((outcome, id) => ({ id, text: `${id}?`, options, outcome, answer }));
  const questions = drawn.map(({ answer: _, ...question }) => question);
  const { configs } = await score(
    drawn.map(({ id, answer }) => ({ id, answer })),
    { questions, calibration: 'exponent' },
  );
  const { calibration, scores, reliability } = configs[1].kinds.choice;
  // The exponents that are tried lie 2% apart.
  expect(Math.abs(Math.log(calibration.exponent * 1.5))).toBeLessThan(0.01);
  expect(calibration).toMatchObject({
    validation: 'leave-one-out',
    logBefore: expect.closeTo(configs[0].scores.log, 9),
  });
  expect(scores.log).toBeGreaterThan(calibration.logInSample);
  expect(scores.log).toBeLessThan(calibration.logBefore);
  expect(reliability.map(({ option }) => option)).toEqual([null, ...options]);
});
