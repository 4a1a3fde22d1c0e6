import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { compare, listRuns, merge, prune, record, renderReport, replay } from '../../src/index.ts';
import { editableStudy } from '../support/editable-study.ts';
import { questions, services, study } from '../support/study.ts';

const pairs = ({ comparisons }) =>
  comparisons.map(({ baseline, candidate, changed }) => [baseline, candidate, changed]);
const runsIn = (command) => [...command.matchAll(/--run (\d+)/g)].map(([, id]) => Number(id));

/** The prompt is the probability that `a` gives to what happens, so its Brier score is (1 - prompt)². */
async function promptedStudy(more = {}) {
  const api = await services();
  const pipeline = async ({ question, config }) => {
    await api.search(question.text);
    return Number(question.id.slice(1)) % 2 ? 1 - Number(config.prompt) : Number(config.prompt);
  };
  const at = (prompt) => ({ configs: { a: { prompt }, b: { prompt: '0.5' } } });
  const own = study({ pipeline, evidence: api.evidence, questions: questions(6), ...at('0.6'), ...more });
  await own.record();
  await own.replay({}, { label: 'first' });
  return { ...own, at };
}

test('after an edit to a prompt, one command compares what changed with its accepted run, and accepts nothing', async () => {
  const own = await promptedStudy();
  const accepted = own.sql('SELECT * FROM acceptances');
  const report = await own.replay(own.at('0.9'), { against: 'accepted' });
  expect(pairs(report)).toEqual([['a@accepted', 'a', ['prompt']]]);
  expect(report.comparisons[0].difference).toBeCloseTo(0.01 - 0.16, 12);
  expect(report.warnings).toEqual([]);
  expect(own.sql('SELECT * FROM acceptances')).toEqual(accepted);
  const again = await own.compare({ runs: runsIn(report.reproduce) });
  expect(again.comparisons[0].difference).toBe(report.comparisons[0].difference);
  expect(await renderReport(report, 'html')).toMatch(/Changed from run 1 .*: prompt/);

  const tried = await own.replay(own.at('0.8'), { against: 'accepted', limit: 2 });
  expect(tried.configs.map(({ name, questions }) => [name, questions])).toEqual([
    ['a@accepted', 2],
    ['a', 2],
  ]);
});

test('any two stored runs are compared, by id or by label, the first being the baseline', async () => {
  const own = await promptedStudy();
  const [{ run: third }] = (await own.replay(own.at('0.7'), { label: 'v3' })).configs;
  const [{ run: fifth }] = (await own.replay(own.at('0.9'), { label: 'v5' })).configs;
  const byLabel = await own.compare({ runs: ['v3', 'v5'] });
  expect(pairs(byLabel)).toEqual([['a@v3', 'a@v5', ['prompt']]]);
  expect(byLabel.comparisons[0].difference).toBeCloseTo(0.01 - 0.09, 12);
  expect((await own.compare({ runs: [fifth, third] })).comparisons[0].difference).toBeCloseTo(0.09 - 0.01, 12);
  expect(pairs(await own.compare({ runs: ['accepted', 'newest'], configs: ['b'] }))).toEqual([
    ['b@accepted', 'b@newest', []],
  ]);
  const one = await own.compare({ runs: ['v3'] });
  expect(pairs(one)).toEqual([['a', 'b', ['prompt']]]);
  expect(one.configs[0]).toMatchObject({ run: third, labels: ['v3'] });

  await prune(own.recording, { into: own.path('pruned.db') });
  await merge([own.path('pruned.db')], { into: own.path('merged.db') });
  expect((await compare(own.path('merged.db'), { runs: ['v3', 'v5'] })).comparisons).toEqual(byLabel.comparisons);
});

test('both versions are scored by the scorer as it now stands', async () => {
  const own = await promptedStudy({ scorers: { bold: ({ answer }) => Math.abs(answer - 0.5) } });
  const scorers = { bold: ({ answer }) => 2 * Math.abs(answer - 0.5) };
  const report = await own.replay({ ...own.at('0.9'), scorers }, { against: 'first', metric: 'bold' });
  expect(report.comparisons[0].difference).toBeCloseTo(0.8 - 0.2, 12);
});

test('a repeat writes nothing, unless it is given a new label, which the run that it repeats then gets', async () => {
  const own = await promptedStudy({ scorers: { bold: ({ answer }) => Math.abs(answer - 0.5) } });
  const before = readFileSync(own.recording);
  await own.replay({}, { label: 'first', against: 'accepted' });
  expect(readFileSync(own.recording).equals(before)).toBe(true);
  const [{ run, labels }] = (await own.replay({}, { label: 'second' })).configs;
  expect(labels).toEqual(['first', 'second']);
  expect((await own.compare({ runs: ['first'] })).configs[0]).toMatchObject({ run, labels });
});

test('a name that is unknown or ambiguous is refused before anything runs', async () => {
  const own = await promptedStudy();
  const before = own.sql('SELECT id FROM runs');
  await expect(own.replay(own.at('0.9'), { against: 'frist' })).rejects.toThrow('Did you mean "first"?');
  await expect(own.compare({ runs: [1, 99] })).rejects.toThrow('no finished run 99');
  for (const label of ['7', 'accepted', '', 'a\nb']) await expect(own.replay({}, { label })).rejects.toThrow('--label');
  expect(own.sql('SELECT id FROM runs')).toEqual(before);
});

test('after an edit to code each configuration meets its own accepted run, and runs show their commits', async () => {
  const { scenario, recording, path, save, stop } = await editableStudy((text) => (/[13]/.test(text) ? 0.8 : 0.3));
  onTestFinished(stop);
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  const git = (...words) => execFileSync('git', [...identity, ...words], { cwd: path('.'), encoding: 'utf8' }).trim();
  git('init', '--quiet');
  await record(scenario);
  git('add', '.');
  git('commit', '--quiet', '--message', 'Start');
  const hash = git('rev-parse', 'HEAD');
  writeFileSync(path('report.html'), '');
  await replay(scenario);
  save({ helper: 'inverted' });
  const report = await replay(scenario, { against: 'accepted' });

  expect(pairs(report)).toEqual([
    ['base@accepted', 'base', ['code']],
    ['other@accepted', 'other', ['code']],
  ]);
  for (const { difference, warnings } of report.comparisons) {
    expect(difference).toBeCloseTo((0.64 + 0.49) / 2 - (0.04 + 0.09) / 2, 12);
    expect(warnings.join()).not.toContain('Replay both');
  }
  expect((await compare(recording, { runs: runsIn(report.reproduce) })).comparisons).toHaveLength(2);
  const { runs } = await listRuns(recording);
  expect(runs.filter(({ config }) => config === 'base')).toMatchObject([
    { commit: null, changed: [] },
    { commit: { hash, dirty: false }, changed: [] },
    { commit: { hash, dirty: true }, changed: ['code'] },
  ]);
});
