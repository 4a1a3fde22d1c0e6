import { expect, test } from 'vitest';
import { readOutcomes } from '../../src/tables/read-outcomes.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { workspace } from '../support/workspace.ts';

const read = (content, selection?, name = 'q.csv') => readQuestions(workspace().write(name, content), name, selection);
const CSV = 'Problem,Gold,level,text\nIs A so?,yes,hard,a note\nIs B so?,no,easy,\nIs C so?,no,HARD,\n';
const columns = { text: 'problem', outcome: 'gold' };

test('columns gives our names to any columns, and a column that had such a name does not take it back', async () => {
  const { questions, warnings } = await read(CSV, { columns });
  expect(questions[0]).toEqual({ id: expect.stringMatching(/^q\w{11}$/), text: 'Is A so?', outcome: 1, level: 'hard' });
  expect(warnings).toEqual([]);
});

test('an id from the text survives reordering, spacing and the form of an accent', async () => {
  const ids = async (texts) => (await readQuestions(texts.map((text) => ({ text })))).questions.map(({ id }) => id);
  expect(await ids(['Café open?', 'B?'])).toEqual((await ids(['B? ', 'Cafe\u0301  open?'])).reverse());
  expect(await ids(['B?'])).toEqual(['q7dbe17f0ab6']);
});

test('a repeated row counts once, and one text with two outcomes is refused', async () => {
  const { questions, warnings } = await read('text,outcome\nA?,1\nA?,1\n');
  expect([questions.length, warnings]).toEqual([1, [expect.stringContaining('repeat a question: 1 row')]]);
  await expect(read('text,outcome\nA?,1\nA?,0\n')).rejects.toThrow('line 3: it has the same text as line 2');
});

test('columns as pandas writes them need no id', async () => {
  const { questions } = await read('{"question":{"0":"A?","1":"B?"},"outcome":{"0":1,"1":0}}', {}, 'q.json');
  expect(questions).toMatchObject([
    { text: 'A?', outcome: 1 },
    { text: 'B?', outcome: 0 },
  ]);
});

test.each([
  [{ level: 'hard' }, 'AC'],
  [{ Level: ['easy', 'hard'], gold: 'no' }, 'BC'],
  [{ text: null }, 'BC'],
  [(row) => row.Problem.includes('B'), 'B'],
])('where %o', async (where, kept) => {
  expect((await read(CSV, { columns, where })).questions.map(({ text }) => text[3]).join('')).toBe(kept);
});

test.each([
  [{ columns: { text: 'problme' } }, 'columns.text: there is no column "problme". Did you mean "Problem"?'],
  [{ columns, where: { levl: 'hard' } }, 'where: there is no column "levl". Did you mean "level"?'],
  [{ columns, where: { level: 'hart' } }, 'no row has "hart" under "level". Did you mean "hard"?'],
  [{ columns, where: () => false }, 'where: it keeps no row'],
  [{ columns, fields: ['topic'] }, 'fields: there is no column "topic"'],
])('%o is refused', async (selection, message) => {
  await expect(read(CSV, selection)).rejects.toThrow(message);
});

test('an outcome read from inside a field leaves that field, even one that is asked for', async () => {
  const rows = [{ q: { title: 'A?' }, market: { settled: [{ as: 'YES' }], size: 3 } }];
  const selection = {
    columns: { text: 'q.title', outcome: 'market.settled.0.as' },
    fields: ['market', 'market.settled'],
  };
  const [question] = (await readQuestions(rows, 'rows', selection)).questions;
  expect(question).toMatchObject({ text: 'A?', outcome: 1, market: { size: 3 } });
  expect(JSON.stringify(question)).not.toContain('YES');
});

test.each(['target', 'gold', 'Expected', 'label', 'gold_answer', 'expected_output', 'reference'])(
  'a column named %s does not reach the pipeline unnoticed',
  async (name) => {
    expect((await read(`text,${name}\nWho?,Ada\n`)).warnings.join()).toContain(`"${name}"`);
    expect(await read(`text,${name}\nWho?,Ada\n`, { fields: [name] })).toMatchObject({
      questions: [{ [name]: 'Ada' }],
      warnings: [],
    });
  },
);

test('null says that there is no such column, and a column named outcome is withheld even so', async () => {
  const { questions } = await read('key,text,group,outcome\nk,A?,g,1\n', {
    columns: { id: null, cluster: null, outcome: null },
  });
  expect(questions).toEqual([{ id: expect.stringMatching(/^q/), text: 'A?', key: 'k', group: 'g' }]);
});

test('ForecastBench: the price of an open market is no outcome even at 1, and combined questions are left out', async () => {
  const entry = { source: 'manifold', resolution_date: '2026-03-01', resolved_to: 1 };
  const resolutions = [
    { ...entry, id: 'open', resolved: false },
    { ...entry, id: 'twice', resolved: false },
    { ...entry, id: 'twice', resolved: true },
    { ...entry, id: ['open', 'twice'], resolved: true },
  ];
  const file = workspace().write('r.json', JSON.stringify({ forecast_due_date: '2026-02-01', resolutions }));
  expect(await readOutcomes(file)).toMatchObject({
    outcomes: [
      { question: 'manifold/open', outcome: null },
      { question: 'manifold/twice', outcome: 1 },
    ],
    warnings: [expect.stringContaining('combine two questions: 1 entry')],
  });
});
