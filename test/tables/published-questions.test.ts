import { describe, expect, test } from 'vitest';
import { readOutcomes } from '../../src/tables/read-outcomes.ts';
import { readQuestions } from '../../src/tables/read-questions.ts';
import { workspace } from '../support/workspace.ts';

const read = (content, selection?, name = 'q.csv') => readQuestions(workspace().write(name, content), name, selection);
const CSV = 'Problem,Gold,level,text\nIs A so?,yes,hard,a note\nIs B so?,no,easy,\nIs C so?,no,ＨARD.,\n';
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

describe('files in their published shapes, as the manual gives them', () => {
  const withoutIds = ({ questions, warnings }) => [
    questions.map(({ id, ...rest }) => JSON.parse(JSON.stringify(rest))),
    warnings,
  ];

  test('SimpleQA', async () => {
    const file = `metadata,problem,answer\n"{'topic': 'Art', 'urls': ['https://a.example/ada']}","Who painted ""Dusk""?",Ada Lee\n`;
    const selection = { kind: 'text', columns: { text: 'problem', outcome: 'answer' }, fields: [] };
    expect(withoutIds(await read(file, selection))).toEqual([
      [{ text: 'Who painted "Dusk"?', kind: 'text', outcome: 'Ada Lee' }],
      [],
    ]);
  });

  test('FRAMES', async () => {
    const file = `\tPrompt\tAnswer\twikipedia_link_1\twikipedia_link_11+\treasoning_types\twiki_links\n0\tHow tall is "Dusk", in feet?\t37\thttps://a.example\t\tNumerical reasoning\t['https://a.example']\n`;
    const selection = { kind: 'text', columns: { outcome: 'Answer' }, fields: ['reasoning_types'] };
    const question = {
      text: 'How tall is "Dusk", in feet?',
      kind: 'text',
      outcome: '37',
      reasoning_types: 'Numerical reasoning',
    };
    expect(withoutIds(await read(file, selection, 'test.tsv'))).toEqual([[question], []]);
  });

  test('HotpotQA, whose passages hold the answer', async () => {
    const rows = ['Oslo', 'Lima', 'yes'].map((answer, at) => ({
      ...{ _id: `5a8b${at}`, answer, question: `Where ${at}?`, type: 'bridge', level: 'hard' },
      ...{ supporting_facts: [['Title', 0]], context: [['Title', [`It is in ${answer}.`]]] },
    }));
    const selection = { kind: 'text', columns: { outcome: 'answer' } };
    const { questions } = await read(JSON.stringify(rows), { ...selection, fields: ['type', 'level'] }, 'dev.json');
    expect(JSON.parse(JSON.stringify(questions[2]))).toEqual({
      id: '5a8b2',
      text: 'Where 2?',
      kind: 'text',
      outcome: 'yes',
      type: 'bridge',
      level: 'hard',
    });
    expect((await read(JSON.stringify(rows), selection, 'dev.json')).warnings).toEqual([
      expect.stringMatching(/kept from the pipeline.*"supporting_facts"/),
      expect.stringMatching(/given to the pipeline.*"context"/),
    ]);
  });

  test("Metaculus's CSV, which has a row for each forecast", async () => {
    const file = `question_id,question_title,forecaster,resolution,type,options,range_min,range_max,open_lower_bound,open_upper_bound
1,How many?,a,1,multiple_choice,"[""0"",""1""]",,,false,false
1,How many?,b,1,multiple_choice,"[""0"",""1""]",,,false,false
2,What share?,a,above_upper_bound,numeric,,60.0,100.0,false,true
3,Will it?,a,annulled,binary,,,,false,false
`;
    const range = { min: 'range_min', max: 'range_max', openBelow: 'open_lower_bound', openAbove: 'open_upper_bound' };
    const [questions] = withoutIds(
      await read(file, { kind: 'mixed', columns: { kind: 'type', outcome: 'resolution', range }, fields: [] }),
    );
    expect(questions).toEqual([
      { text: 'How many?', kind: 'choice', options: ['0', '1'], outcome: '1' },
      {
        text: 'What share?',
        kind: 'numeric',
        range: { min: 60, max: 100, openBelow: false, openAbove: true, zeroPoint: null },
        outcome: 'above',
      },
      { text: 'Will it?', kind: 'binary' },
    ]);
  });

  test("Metaculus's API", async () => {
    const asked = (id, type, resolution, more = {}) => ({
      ...{ id, type, resolution, title: `Question ${id}`, options: null, scheduled_close_time: '2026-03-01T00:00:00Z' },
      ...{
        open_lower_bound: false,
        open_upper_bound: true,
        scaling: { range_min: null, range_max: null, zero_point: null },
      },
      ...{ aggregations: { recency_weighted: { latest: { centers: [0.987] } } }, ...more },
    });
    const results = [
      { id: 11, question: asked(1, 'binary', 'yes', { fine_print: 'None.' }) },
      {
        id: 12,
        question: asked(2, 'discrete', '3.0', {
          inbound_outcome_count: 11,
          scaling: { range_min: -0.5, range_max: 10.5 },
        }),
      },
      {
        id: 13,
        question: asked(3, 'date', '2026-02-01 12:00:00+00:00', {
          scaling: { range_min: 1767225600, range_max: 1798761600 },
        }),
      },
      {
        id: 14,
        group_of_questions: { description: 'Shared.', questions: [asked(4, 'binary', null, { label: 'May' })] },
      },
      { id: 15, notebook: {} },
    ];
    const { questions, warnings } = await read(
      JSON.stringify({ next: null, results }),
      { kind: 'mixed' },
      'posts.json',
    );
    expect(questions).toMatchObject([
      { id: '1', outcome: 1, fine_print: 'None.', post_id: 11 },
      { kind: 'numeric', range: { min: 0, max: 10, step: 1, openAbove: true }, outcome: 3 },
      {
        range: { min: '2026-01-01T00:00:00.000Z', max: '2027-01-01T00:00:00.000Z' },
        outcome: expect.stringMatching(/^2026-02-01/),
      },
      { text: 'Question 4 (May)', cluster: '14', description: 'Shared.' },
    ]);
    expect([JSON.stringify(questions).includes('0.987'), warnings]).toEqual([
      false,
      [expect.stringContaining('1 post')],
    ]);
  });
});

test.each(['target', 'gold', 'Expected', 'label', 'gold_answer', 'aliases'])(
  'beside text, %s is withheld, inside a field too',
  async (name) => {
    const rows = [{ text: 'Who?', outcome: 'Ada', [name]: 'Ada L.', meta: { [name]: 'Ada L.', topic: 'art' } }];
    const { questions, warnings } = await readQuestions(rows, 'rows', { kind: 'text' });
    expect([questions[0][name], questions[0].meta]).toEqual([undefined, { topic: 'art' }]);
    expect(warnings.join()).toContain(`"${name}", "meta.${name}"`);
  },
);
