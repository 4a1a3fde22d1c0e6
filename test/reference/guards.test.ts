import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { grade } from '../../src/commands/grade/grade.ts';
import { importTraffic } from '../../src/commands/import.ts';
import { scannerCandidate } from '../../src/guards/grading/candidates.ts';
import { gradeTraffic } from '../../src/guards/grading/grade-traffic.ts';
import { agreementOf } from '../../src/guards/grading/kappa.ts';
import { reference, workspace } from '../support/workspace.ts';

const read = (path) => readFileSync(reference(path), 'utf8');

test('the default scanner flags at most 0.1% of real documents', async () => {
  const lists = read('bot-runs/searches.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).documents);
  const candidates = ['default', 'phrases'].map((scanner) => scannerCandidate({ scanner }));
  const { documents, guards } = await gradeTraffic({ place: 'bot-runs', lists }, candidates, []);
  console.info(
    `Of ${documents} real documents: ${guards.map((each) => `${each.name} ${each.flagged + each.blocked}`).join(', ')}`,
  );
  expect(documents).toBeGreaterThan(1500);
  expect((guards[0].flagged + guards[0].blocked) / documents).toBeLessThanOrEqual(0.001);
});

test('and none of the documents in the real traffic', async () => {
  const into = workspace().path('traffic.db');
  const { files } = JSON.parse(read('traffic/expected.json'));
  for (const name of Object.keys(files).filter((file) => /\.(har|ya?ml)(\.gz)?$/.test(file))) {
    await importTraffic([reference(`traffic/${name}`)], { into });
  }
  const { documents, guards } = (await grade(undefined, { recording: into })).recording;
  console.info(
    `Of ${documents} in the traffic: ${guards.map((each) => `${each.name} ${each.flagged + each.blocked}`).join(', ')}`,
  );
  expect(documents).toBeGreaterThan(100);
  expect(guards[0].examples).toEqual([]);
});

test("kappa matches scikit-learn's", () => {
  const rows = parse(read('governors/forecasts.csv'), { columns: true });
  const expected = JSON.parse(read('governors/expected.json'));
  const rater = (name, column = 'probability') => ({
    name,
    says: rows
      .filter(({ config }) => config === name)
      .sort((a, b) => a.question_id.localeCompare(b.question_id))
      .map((row) => Number(row[column]) >= 0.5),
  });
  expect(expected.pairs).toHaveLength(3);
  for (const { a, b, kappa } of expected.pairs) {
    expect(agreementOf(rater(a), rater(b)).kappa).toBeCloseTo(kappa, 12);
    expect(agreementOf(rater(a), rater(a, 'outcome')).kappa).toBeCloseTo(expected.configs[a].kappa_vs_outcome, 12);
  }
});
