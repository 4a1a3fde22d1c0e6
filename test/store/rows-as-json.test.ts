import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Connection } from '../../src/store/connection.ts';

const ALL = 'SELECT * FROM notes ORDER BY id DESC';

function holding(values) {
  const sql = new Connection(new Database(':memory:'), 'notes.db');
  sql.db.exec('CREATE TABLE notes (id INTEGER PRIMARY KEY, value ANY, checksum TEXT) STRICT');
  for (const [id, value] of values.entries()) sql.put('notes', { id, value });
  return sql;
}

test('rows of any text come through JSON as they do directly, in the same order', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a"\\/\b\f\n\r\t\0\x1f\x7f\u2028é😀', '\ud800') });
  const property = fc.property(fc.array(fc.oneof(text, fc.constant(null), fc.json())), (values) => {
    const sql = holding(values);
    expect(sql.rowsFromJson('notes', sql.rowsAsJson(ALL))).toEqual(sql.rows(ALL));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('an edited row is not passed on', () => {
  const sql = holding(['kept', 'true']);
  sql.db.exec("UPDATE notes SET value = 'false' WHERE id = 1");
  expect(sql.rowsAsJson(ALL)).toBeUndefined();
});
