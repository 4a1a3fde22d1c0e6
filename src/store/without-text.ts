// Both digests count a body by its hash. So a copy that keeps the hashes and drops the bytes still has them.
import { isRecord, tryParseJson } from '../domain/json.ts';
import { findQuoting } from '../evidence/quotations.ts';
import { WITHHELD } from './bodies.ts';
import type { Connection, Row, Value } from './connection.ts';
import type { Recording } from './recording.ts';
import { checksummedTables, copyBody, streamRows } from './rows.ts';

export interface TextLeftOut {
  /** Requests, replies and texts that guards judged. */
  bodies: number;
  /** Rationales, details and messages that quoted a document. */
  quotations: number;
  /** Answers that quote one, and stay since they are what is scored. */
  quotingAnswers: number;
}

const IN_PLACE_OF_A_QUOTATION = '[withheld: it quotes a document]';
/** The user's own words, and what identifies a source. */
const CITABLE_TABLES = ['questions', 'outcomes', 'runs', 'documents'];
const CITABLE_COLUMNS = ['question', 'query', 'url'];
const TRAFFIC_TABLES = ['exchanges', 'decisions'];

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapStrings(inner, change)]));
}

/** A cell that holds JSON stays JSON, and one that nothing changes keeps its bytes. */
function mapCell(cell: Value, change: (text: string) => string): Value {
  if (typeof cell !== 'string') return cell;
  const json = /^[[{"]/.test(cell) ? tryParseJson(cell) : undefined;
  if (json === undefined) return change(cell);
  const changed = JSON.stringify(mapStrings(json, change));
  return changed === JSON.stringify(json) ? cell : changed;
}

function* rowsOf(sql: Connection, change: (text: string) => string): Generator<[table: string, row: Row]> {
  for (const table of checksummedTables(sql)) {
    for (const row of streamRows<Row>(sql, `SELECT * FROM ${table}`)) {
      const columns = CITABLE_TABLES.includes(table) ? [] : Object.keys(row);
      for (const column of columns.filter((name) => !CITABLE_COLUMNS.includes(name)))
        row[column] = mapCell(row[column] ?? null, change);
      yield [table, row];
    }
  }
}

function answerBodies(sql: Connection): Set<string> {
  const columns = sql.statement('SELECT "from" FROM pragma_foreign_key_list(?) WHERE "table" = \'bodies\'').pluck();
  const tables = checksummedTables(sql).filter((table) => !TRAFFIC_TABLES.includes(table));
  const queries = tables.flatMap((table) =>
    columns.all(table).map((column) => `SELECT ${column} FROM ${table} WHERE ${column} NOT NULL`),
  );
  return new Set(queries.flatMap((query) => sql.statement(query).pluck().all() as string[]));
}

function* sourceTexts({ exchanges, documents }: Recording): Generator<string> {
  for (const exchange of exchanges.all()) {
    if (exchange.kind === 'model' || exchange.kind === 'token') continue;
    const found = documents.of(exchange).map(({ text, page = '' }) => `${text}\n${page}`);
    yield* found.length > 0 ? found : [exchanges.response(exchange).body.toString()];
  }
}

/** Copies every row into an empty recording, and of the bodies only the answers. */
export function copyWithoutText(from: Recording, to: Recording, keepQuotations: boolean): TextLeftOut {
  const answers = answerBodies(from.sql);
  const [written, answered] = [new Set<string>(), new Set<string>()];
  const gather = (into: Set<string>) => (text: string) => into.add(text) && text;
  if (!keepQuotations) for (const _ of rowsOf(from.sql, gather(written)));
  for (const hash of answers) mapCell(from.bodies.get(hash).toString(), gather(answered));
  const ours = from.questions.list().map(({ text }) => text);
  const quoting = findQuoting([...written, ...answered], sourceTexts(from), ours);

  const leftOut = {
    bodies: 0,
    quotations: 0,
    quotingAnswers: [...answered].filter((text) => quoting.has(text)).length,
  };
  const unquoted = (text: string): string => {
    if (keepQuotations || !quoting.has(text)) return text;
    leftOut.quotations++;
    return IN_PLACE_OF_A_QUOTATION;
  };
  to.sql.write(() => {
    to.sql.db.pragma('defer_foreign_keys = ON');
    for (const hash of from.sql.statement('SELECT hash FROM bodies ORDER BY hash').pluck().all() as string[]) {
      if (answers.has(hash)) copyBody(from.sql, to.sql, hash);
      else leftOut.bodies += to.sql.statement("INSERT INTO bodies VALUES (?, ?, x'')").run(hash, WITHHELD).changes;
    }
    for (const [table, row] of rowsOf(from.sql, unquoted)) to.sql.put(table, row);
  });
  return leftOut;
}
