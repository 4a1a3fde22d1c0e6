import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { sampleScenario } from '../../scripts/sample-study/scenario.mjs';
import { compare } from '../../src/commands/compare.ts';
import { replay } from '../../src/commands/replay.ts';
import { verify } from '../../src/commands/verify.ts';
import { ADDED_TABLES } from '../../src/store/added-tables.ts';
import { FORMAT_VERSION } from '../../src/store/migrations.ts';
import { copyOfFixture, FIXTURE, query, tamper } from '../support/sample-study.ts';
import { ROOT } from '../support/workspace.ts';

const { brier, ...held } = JSON.parse(readFileSync(FIXTURE.replace(/db$/, 'json'), 'utf8'));
const tables = query(FIXTURE, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").map(
  ({ name }) => name,
);
const scoresOf = ({ configs }) => Object.fromEntries(configs.map((config) => [config.name, config.brier]));
const recorded = Object.fromEntries(Object.entries(brier).map(([name, score]) => [name, expect.closeTo(score, 12)]));

test('the committed format-1 recording opens whole, compares and replays as on the day it was made', async () => {
  const recording = copyOfFixture();
  expect(await verify(recording)).toMatchObject({ ok: true, format: 1, ...held });
  expect(scoresOf(await compare(recording))).toEqual(recorded);
  const replayed = await replay(sampleScenario({ recording }), { offline: true });
  expect(replayed.trusted).toBe(true);
  expect(scoresOf(replayed)).toEqual(recorded);
});

test.each(tables)('the table %s has rows there, and each of its columns is documented', (table) => {
  const page = readFileSync(join(ROOT, 'docs/recording-format.md'), 'utf8');
  const section = page.split(`### ${table}\n`)[1]?.split('\n#')[0];
  const [row] = query(FIXTURE, `SELECT * FROM ${table}`);
  for (const column of Object.keys(row).filter((name) => name !== 'checksum'))
    expect(section).toContain(`\`${column}\``);
});

test.each(Object.entries(ADDED_TABLES))('each column of the added table %s is documented', (table, { columns }) => {
  const page = readFileSync(join(ROOT, 'docs/recording-format.md'), 'utf8');
  const section = page.split(`### ${table}\n`)[1]?.split('\n#')[0];
  for (const column of columns) expect(section).toContain(`\`${column.split(' ')[0]}\``);
});

test('the documented recipes give its bodies and digests with plain SQL', () => {
  const sha256 = (data) => hash('sha256', data);
  const digestOf = (lines) => sha256(lines.map((line) => `${line}\n`).join(''));
  const bodies = query(FIXTURE, 'SELECT * FROM bodies ORDER BY hash');
  for (const { hash, size, data } of bodies) expect(sha256(data.length === size ? data : inflateSync(data))).toBe(hash);

  const evidence = query(
    FIXTURE,
    "SELECT * FROM exchanges WHERE kind IN ('search', 'fetch', 'http') AND failure IS NULL",
  );
  const ids = [...new Set(evidence.map(({ question }) => question))].sort();
  const linesOf = (id) =>
    evidence
      .filter((row) => row.question === id)
      .map((row) => `${row.key} ${row.occurrence} ${row.status} ${row.response_body}`);
  expect(digestOf(ids.map((id) => `"${id}" ${digestOf(linesOf(id).sort())}`))).toBe(held.evidenceDigest);

  const rowsOf = (table) =>
    query(FIXTURE, `SELECT * FROM ${table} ORDER BY 1, 2, 3`).map(({ checksum: _, ...row }) =>
      JSON.stringify(Object.values(row)),
    );
  const rest = tables.filter((table) => table !== 'bodies').flatMap((table) => [table, ...rowsOf(table)]);
  expect(digestOf(['bodies', ...bodies.map((body) => body.hash), ...rest])).toBe(held.recordingDigest);
});

test('a newer format is refused, and left as it is', async () => {
  const recording = copyOfFixture();
  tamper(recording, `PRAGMA user_version = ${FORMAT_VERSION + 1}`);
  const before = readFileSync(recording);
  for (const open of [() => verify(recording), () => replay(sampleScenario({ recording }))]) {
    await expect(open()).rejects.toThrow(/is in format \d+, and this samefacts reads up to format \d+. Upgrade/);
  }
  expect(readFileSync(recording).equals(before)).toBe(true);
});
