import { expect, test } from 'vitest';
import { score } from '../../src/commands/score.ts';
import { KIND, questionHash } from '../../src/domain/question.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { workspace } from '../support/workspace.ts';

const file = (text, name = 'q.csv') => workspace({ [name]: text }).path(name);
const read = async (text, kind) => (await readQuestions(file(text), undefined, { kind })).questions;

test("without a kind, those fields stay the user's own; and a kind that is only the default changes no hash", async () => {
  const [own] = await read('id,text,kind,options,range,outcome\na,A?,choice,x|y,wide,1\n');
  expect(own).toEqual({ id: 'a', text: 'A?', kind: 'choice', options: 'x|y', range: 'wide', outcome: 1 });
  expect(own[KIND]).toBeUndefined();
  const rows = [
    { id: 'a', text: 'A?' },
    { id: 'b', text: 'B?', kind: 'binary' },
  ];
  const hashes = async (kind) => (await readQuestions(rows, 'rows', { kind })).questions.map(questionHash);
  expect(await hashes('mixed')).toEqual(await hashes('binary'));
});

test.each(["None|It's 2", '"[""None"", ""It\'s 2""]"', '"[\'None\', ""It\'s 2""]"', " None | It's 2 "])(
  'options as %s, of which None is an outcome',
  async (cell) => {
    expect(await read(`id,text,Options,outcome\na,A?,${cell},none\n`, 'choice')).toMatchObject([
      { options: ['None', "It's 2"], outcome: 'None' },
    ]);
  },
);

test('a range in one cell or in columns, and outcomes as spreadsheets and Metaculus write them', async () => {
  const range = { min: 0, max: 5e6, openBelow: false, openAbove: true, zeroPoint: null };
  const outcomes = ['"1,234,567.5"', '"12,5"', 'above_upper_bound', 'annulled'];
  const rowsWith = (cells) => outcomes.map((outcome, at) => `${at},Q${at}?,${cells},${outcome}\n`).join('');
  for (const table of [
    `id,text,min,max,open_above,outcome\n${rowsWith('0,5e6,TRUE')}`,
    `id,text,range,outcome\n${rowsWith("\"{'min': 0, 'max': 5000000.0, 'openAbove': True, 'zeroPoint': None}\"")}`,
  ]) {
    const questions = await read(table, 'numeric');
    expect(questions.map(({ outcome }) => outcome)).toEqual([1234567.5, 12.5, 'above', undefined]);
    expect(questions[0].range).toEqual(range);
  }
});

test('any text is a reference, a list is several, and a blank is none', async () => {
  const questions = await read('question,answer\nA?,unknown\nB?,"[\'x\', \'y\']"\nC?,"[1, 2]"\nD?,\nE?,0\n', 'text');
  expect(questions.map(({ outcome }) => outcome)).toEqual(['unknown', ['x', 'y'], '[1, 2]', undefined, '0']);
  for (const question of questions) expect(question).not.toHaveProperty('answer');
  expect(await read('question,kind\nWhen?,date\n', 'text')).toMatchObject([{ kind: 'date' }]);
});

test.each([
  ['choice', 'options,outcome\nx|y,z', /line 2: question "a": the outcome "z" is not one of its options/],
  ['choice', 'options,outcome\nx|x,x', /the option "x" twice/],
  ['choice', 'outcome\nx', /it has no options. Give a list/],
  ['numeric', 'min,max,outcome\n0,10,11', /outside its range, 0 to 10. Correct it, or set the range's openAbove/],
  ['numeric', 'min,max,outcome\n0,5000,"1,234"', /'1,234' cannot be read. Write a plain number/],
  ['numeric', 'min,max,outcome\n0,100,45%', /'45%' cannot be read/],
  ['numeric', 'min,max,outcome\n2026-01-01,2026-06-01,2026-02-30', /cannot be read. Write an ISO date/],
  ['numeric', 'min,max,zeroPoint\n0,10,0', /zeroPoint is inside the range/],
  ['numeric', 'min,max\n10,0', /Make min less than max/],
  ['mixed', 'kind\nnumerik', /unknown kind "numerik". Did you mean "numeric"/],
  ['mixed', 'kind,options\n,x|y', /options or a range, but no kind/],
  ['numeric', 'kind\nchoice', /Set kind: 'mixed'/],
])('%s with %j is refused', async (kind, table, message) => {
  const [header, row] = table.split('\n');
  await expect(read(`id,text,${header}\na,A?,${row}\n`, kind)).rejects.toThrow(message);
});

test('score names the line, the question and the fix of a bad answer', async () => {
  const questions = [{ id: 'a', text: 'A?', options: ['x', 'y'], outcome: 'x' }];
  const scored = (row) => score(file(`question_id,answer\n${row}\n`), { questions });
  await expect(scored('a,"{""probabilities"":{""x"":0.5,""y"":0.6}}"')).rejects.toThrow(
    /line 2: question "a": .*sum to 1.1. Make them/,
  );
  await expect(scored('b,0.5')).rejects.toThrow(/line 2: there is no question "b"/);
});

test('an accepted answer that would be scored other than it was meant is named', async () => {
  const warningsOf = async (cell) =>
    (await readQuestions(file(`id,text,outcome\na,A?,${cell}\nb,B?,B\n`), undefined, { kind: 'text' })).warnings;
  expect(await warningsOf('Rome|Roma')).toEqual([expect.stringMatching(/1 question, such as "a".*write a list/)]);
  expect(await warningsOf('A')).toEqual([expect.stringContaining('Its F1 is always 0')]);
  expect(await warningsOf('"[""Rome"", ""A""]"')).toEqual([]);
});

test('an accent matches however it was encoded, and a blank text answer is counted as none', async () => {
  const questions = ['a', 'b'].map((id) => ({ id, text: id, kind: 'text', outcome: 'José' }));
  const answers = [
    { question_id: 'a', answer: 'José'.normalize('NFD') },
    { question_id: 'b', answer: null },
  ];
  expect((await score(answers, { questions })).configs).toMatchObject([{ scores: { exact: 0.5 }, abstained: 1 }]);
});
