import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { merge, prune, resolve, verify } from '../../src/index.ts';
import { ADDED_TABLES } from '../../src/store/added-tables.ts';
import { migrate } from '../../src/store/migrations.ts';
import { withRecording } from '../../src/store/recording.ts';
import { connect } from '../../src/store/sqlite.ts';
import { copyOfFixture, FIXTURE, query, tamper } from '../support/sample-study.ts';
import { workspace } from '../support/workspace.ts';

const [{ id: question }] = query(FIXTURE, 'SELECT id FROM questions');
const setKind = (path, kind) =>
  withRecording(path, 'write', ({ sql }) => sql.write(() => sql.put('question_kinds', { question, kind })));

test('a reader finds the added tables empty in a format 1 file, and leaves it as it is', async () => {
  const path = copyOfFixture();
  await withRecording(path, 'read', ({ sql }) => {
    for (const table of Object.keys(ADDED_TABLES)) expect(sql.rows(`SELECT * FROM ${table}`)).toEqual([]);
  });
  expect(readFileSync(path).equals(readFileSync(FIXTURE))).toBe(true);
});

test('a file is upgraded by the first row written, and not by a command that writes none', async () => {
  const path = copyOfFixture();
  const before = await verify(path);
  await expect(resolve(path, [{ id: 'no such question', outcome: 1 }])).rejects.toThrow(/has no question/);
  await resolve(path, [{ id: question, outcome: null }]);
  expect(await verify(path)).toEqual(before);
  await resolve(path, [{ id: question, outcome: 0 }]);
  expect(await verify(path)).toMatchObject({ ok: true, format: 2, evidenceDigest: before.evidenceDigest });
});

test('an upgrade changes no digest, an added row changes the recording digest, and its damage is found', async () => {
  const path = copyOfFixture();
  const before = await verify(path);
  const db = connect(path);
  migrate(db);
  db.close();
  expect(await verify(path)).toEqual({ ...before, format: 2 });
  await setKind(path, 'binary');
  expect(await verify(path, { expect: before.recordingDigest })).toMatchObject({ ok: false, faults: 0 });
  tamper(path, "UPDATE question_kinds SET kind = 'text'");
  expect((await verify(path)).damage[0]).toMatch(/row of question_kinds .* fails its checksum/);
});

test('merge and prune carry added rows, and merge refuses two values for one key', async () => {
  const space = workspace();
  const [a, b] = [copyOfFixture(space, 'a.db'), copyOfFixture(space, 'b.db')];
  await setKind(a, 'binary');
  await merge([a, b, a], { into: space.path('merged.db') });
  await prune(a, { into: space.path('small.db') });
  for (const name of ['merged.db', 'small.db'])
    expect(query(space.path(name), 'SELECT question, kind FROM question_kinds')).toEqual([
      { question, kind: 'binary' },
    ]);
  await setKind(b, 'text');
  await expect(merge([a, b], { into: space.path('both.db') })).rejects.toThrow(/row of question_kinds .* differs/);
});
