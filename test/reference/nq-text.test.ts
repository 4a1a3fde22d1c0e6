import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { reference } from '../support/workspace.ts';

const answers = reference('nq-judges/answers.jsonl');
const expected = JSON.parse(readFileSync(reference('nq-judges/expected.json'), 'utf8'));

test("exact match and F1 of eight systems on Natural Questions are the reference's", async () => {
  const rows = readFileSync(answers, 'utf8').trim().split('\n').map(JSON.parse);
  const questions = new Map(
    rows.map(({ question_id: id, question, references }) => [id, { id, question, outcome: references }]),
  );
  const { configs } = await score(answers, { questions: [...questions.values()] });
  expect(Object.fromEntries(configs.map(({ name, scores }) => [name, scores]))).toEqual(
    Object.fromEntries(
      expected.systems.map(({ system, exact_match, f1 }) => [
        system,
        { exact: expect.closeTo(exact_match, 12), f1: expect.closeTo(f1, 12) },
      ]),
    ),
  );
});
