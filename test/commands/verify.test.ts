import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sampleScenario } from '../../scripts/sample-study/scenario.mjs';
import { compare } from '../../src/commands/compare.ts';
import { record } from '../../src/commands/record.ts';
import { replay } from '../../src/commands/replay.ts';
import { resolve } from '../../src/commands/resolve.ts';
import { verify } from '../../src/commands/verify.ts';
import { copyOfFixture, FIXTURE, study, tamper } from '../support/sample-study.ts';
import { workspace } from '../support/workspace.ts';

const SEARCH = "(SELECT id FROM exchanges WHERE query = 'q1 odds')";
const spoilResponse = (exchange) =>
  `UPDATE bodies SET data = zeroblob(size) WHERE hash = (SELECT response_body FROM exchanges WHERE id = ${exchange})`;
const PAGE = "(SELECT id FROM exchanges WHERE url LIKE '%/page/q1')";

test.each([
  [spoilResponse(SEARCH), '', /the response of exchange \d+ \(question "q1", search "q1 odds"\), fails its hash/],
  [spoilResponse(PAGE), '', /the response of exchange \d+ \(question "q1", http:.*page\/q1\), fails its hash/],
  [
    `DELETE FROM bodies WHERE hash = (SELECT request_body FROM exchanges WHERE id = ${SEARCH})`,
    '',
    /missing from bodies/,
  ],
  [`DELETE FROM exchanges WHERE id = ${PAGE}`, '', /Rows are missing from exchanges/],
  [`DELETE FROM documents WHERE exchange = ${SEARCH} AND rank = 1`, '', /documents of exchange .* do not match/],
  [`DELETE FROM documents WHERE exchange = ${SEARCH}`, '', /was served a document that is missing/],
  ["DELETE FROM forecasts WHERE run = 2 AND question = 'q3'", '', /run 2 has lost some of its trials or forecasts/],
  ['UPDATE outcomes SET outcome = 1 - outcome WHERE id = 2', '', /row of outcomes with id 2 fails its checksum/],
  ["UPDATE documents SET title = 'Other'", '', /row of documents with exchange \d+, rank 0 fails its checksum/],
  ["UPDATE documents SET url = 'https://other.invalid'", 'documents', /documents of exchange .* do not match/],
  [
    `UPDATE exchanges SET status = 203 WHERE id = ${PAGE}`,
    'exchanges',
    /Run 1 .* cites other evidence than question "q1"/,
  ],
  [
    'UPDATE forecasts SET aggregate = 0.5, probability = 0.5 WHERE run = 1',
    'forecasts',
    /aggregate 0.5, but its trials give/,
  ],
  ['UPDATE forecasts SET probability = 0.5 WHERE run = 4', 'forecasts', /In run 4 \(boldest\), .* is 0.5, not/],
  [
    "UPDATE trials SET probability = 0.5 WHERE stage = 'shrink'",
    'trials',
    /differs from the trial of its stage "shrink"/,
  ],
  ['DROP INDEX exchanges_by_request', '', /"exchanges_by_request" in its schema/],
])('%s is named', async (statement, reseal, fault) => {
  const path = copyOfFixture();
  tamper(path, statement, { reseal });
  const { ok, damage } = await verify(path);
  expect(ok).toBe(false);
  expect(damage.join('\n')).toMatch(fault);
});

test.each([1, 4096, 100_000])('a file that lost its last %i bytes is damaged', async (bytes) => {
  const path = copyOfFixture();
  truncateSync(path, statSync(path).size - bytes);
  expect((await verify(path)).faults).toBeGreaterThan(0);
});

test('the command exits 3 on damage, with or without --json', async () => {
  const space = workspace();
  tamper(copyOfFixture(space), spoilResponse(SEARCH));
  const [plain, json] = await Promise.all([
    space.run(['verify', 'sample.db']),
    space.run(['verify', 'sample.db', '--json']),
  ]);
  expect([plain.code, json.code]).toEqual([3, 3]);
  expect(plain.stdout).toContain('sample.db is damaged: 1 fault');
  expect(json.json()).toMatchObject({ ok: false, faults: 1 });
});

test('replay never serves a body that fails its hash, even to a pipeline that swallows errors', async () => {
  const recording = copyOfFixture();
  tamper(recording, spoilResponse(PAGE));
  const served = [];
  async function pipeline({ question }) {
    const response = await fetch(`http://sample.invalid/page/${question.id}`).catch(() => undefined);
    if (response?.ok) served.push(question.id);
    return 0.5;
  }
  await expect(
    replay(sampleScenario({ recording, pipeline }), { offline: true, concurrency: 1 }),
  ).rejects.toMatchObject({
    exitCode: 3,
    message: expect.stringContaining('fails its hash'),
  });
  expect(served).toContain('q0');
  expect(served).not.toContain('q1');
});

test('--expect pins either digest; only the recording digest follows outcomes and runs', async () => {
  const path = copyOfFixture();
  const { evidenceDigest, recordingDigest } = await verify(path);
  const matches = async (digest) => {
    const { ok, expected } = await verify(path, { expect: digest });
    return ok && expected.matches;
  };
  expect(await matches(`sha256:${recordingDigest.toUpperCase()}`)).toBe('recording');
  expect(await matches('0'.repeat(64))).toBe(false);
  tamper(path, 'VACUUM');
  expect(await matches(recordingDigest)).toBe('recording');
  await resolve(path, [{ id: 'q1', outcome: 0 }]);
  expect(await matches(recordingDigest)).toBe(false);
  expect(await matches(evidenceDigest.slice(0, 12))).toBe('evidence');
  for (const digest of ['', evidenceDigest.slice(0, 4)])
    await expect(matches(digest)).rejects.toThrow('is not a digest');
});

test('evidence that was added after a run is noted, and is not damage', async () => {
  const { scenario, path } = await study();
  await record(scenario());
  await record(scenario(), { configs: ['reworded'] });
  expect(await verify(path('sample.db'))).toMatchObject({
    ok: true,
    notes: ['Run 1 (careful) is older than some evidence of 4 questions.'],
  });
});

test("none of a stranger's recording runs: not a trigger, a view or an aggregation function", async () => {
  const space = workspace();
  for (const object of [
    'CREATE TRIGGER t AFTER INSERT ON outcomes BEGIN DELETE FROM bodies; END',
    'DROP TABLE acceptances; CREATE VIEW acceptances AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) SELECT * FROM n',
  ]) {
    const path = copyOfFixture(space);
    tamper(path, object);
    const before = readFileSync(path);
    expect((await verify(path)).ok).toBe(false);
    await expect(resolve(path, [{ id: 'q1', outcome: 0 }])).rejects.toThrow('in its schema');
    expect(readFileSync(path).equals(before)).toBe(true);
  }
  const path = copyOfFixture(space);
  const scenario = space.write(
    'theirs.mjs',
    `import fs from 'node:fs'; fs.writeFileSync(${JSON.stringify(space.path('ran'))}, '');`,
  );
  const edit = `factors = json_set(factors, '$.aggregation.source', '(globalThis.ran = 1, () => 1)'), study = json_set(study, '$.scenario', '${scenario}')`;
  tamper(path, `UPDATE runs SET ${edit} WHERE config = 'boldest'`, { reseal: 'runs' });
  expect((await verify(path)).ok).toBe(true);
  expect((await compare(path)).configs).toHaveLength(3);
  expect([globalThis.ran, existsSync(space.path('ran'))]).toEqual([undefined, false]);
});

test('a wrong path or a foreign file is refused, and nothing is made or assumed', async () => {
  const space = workspace({ 'empty.db': '', 'notes.db': 'Some notes\n' });
  tamper(space.path('other.db'), 'CREATE TABLE t (a)');
  writeFileSync(space.path('cut.db'), readFileSync(FIXTURE).subarray(0, 8192));
  for (const name of ['empty.db', 'notes.db', 'other.db', 'cut.db']) {
    const recording = space.path(name);
    const before = readFileSync(recording);
    await expect(record(sampleScenario({ recording }))).rejects.toThrow(/is not a samefacts recording|is damaged/);
    expect(readFileSync(recording).equals(before)).toBe(true);
  }
  const recording = space.path('none.db');
  for (const open of [() => verify(recording), () => replay(sampleScenario({ recording }))]) {
    await expect(open()).rejects.toThrow('No recording at');
  }
  expect(existsSync(recording)).toBe(false);
});
