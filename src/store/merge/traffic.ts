import { sha256 } from '../../domain/hash.ts';
import type { DocumentRef } from '../../domain/trial.ts';
import type { Row } from '../connection.ts';
import type { ExchangeRow } from '../exchanges.ts';
import type { Recording } from '../recording.ts';
import { copyBody, streamRows } from '../rows.ts';
import type { TrialRow } from '../trials.ts';
import { conflict } from './conflict.ts';

/** From a row's id in the recording that it came from to its id in the merged one. */
export type NewIds = Map<unknown, number>;

/** By their ids in the recording merged from: the questions that both recorded, the answers that give way, and the trials that rest on either. */
export interface Overlap {
  questions: ReadonlySet<string>;
  exchanges: ReadonlySet<unknown>;
  trials: ReadonlySet<unknown>;
}

const TRIALS = 'SELECT * FROM trials ORDER BY id';

/** What a row says, apart from its id. Shards that began as copies of one recording hold its rows under the same print. */
export function fingerprint(row: object): string {
  return sha256(JSON.stringify({ ...row, id: 0, checksum: 0 }));
}

function mergeTrials(from: Recording, to: Recording): { trials: NewIds; added: number[] } {
  const known = new Map<string, number[]>();
  for (const row of streamRows<TrialRow>(to.sql, TRIALS)) {
    const print = fingerprint(row);
    known.set(print, [...(known.get(print) ?? []), row.id]);
  }
  const trials: NewIds = new Map();
  const added: number[] = [];
  for (const row of streamRows<TrialRow>(from.sql, TRIALS)) {
    const twin = known.get(fingerprint(row))?.shift();
    const id = twin ?? to.sql.nextId('trials');
    if (twin === undefined) to.sql.put('trials', { ...row, id });
    // A pruned recording keeps some trials without their timelines, so a twin's is copied too if it lacks one.
    if (twin === undefined || !to.sql.statement('SELECT 1 FROM requests WHERE trial = ?').get(id)) added.push(row.id);
    trials.set(row.id, id);
  }
  return { trials, added };
}

export const sameAnswer = (row: ExchangeRow, twin: ExchangeRow): boolean =>
  row.kind === 'token' || (twin.status === row.status && twin.response_body === row.response_body);

/** The exchange that stands in the same place in `to`: the same failure, or any answer to the same request. */
export function twinOf(row: ExchangeRow, to: Recording): ExchangeRow | undefined {
  return to.sql
    .rows<ExchangeRow>(
      'SELECT * FROM exchanges WHERE question = ? AND sample = ? AND key = ? AND occurrence = ? AND failure IS ?',
      ...[row.question, row.sample, row.key, row.occurrence, row.failure],
    )
    .find((twin) => row.failure === null || (twin.captured_at === row.captured_at && sameAnswer(row, twin)));
}

function secondAnswer(row: ExchangeRow, from: Recording): Error {
  const request = row.query === null ? `${row.method} ${row.url}` : `the search ${JSON.stringify(row.query)}`;
  const what = `it has another answer to ${request} for question ${JSON.stringify(row.question)}`;
  return conflict(from.path, what, 'The same work was done twice: leave one of the two out, or add --ours.');
}

function mergeExchanges(from: Recording, to: Recording, trials: NewIds, overlap: Overlap): NewIds {
  const exchanges: NewIds = new Map();
  for (const row of streamRows<ExchangeRow>(from.sql, 'SELECT * FROM exchanges ORDER BY id')) {
    if (overlap.exchanges.has(row.id)) continue;
    const twin = twinOf(row, to);
    if (twin && !sameAnswer(row, twin)) throw secondAnswer(row, from);
    const id = twin?.id ?? to.sql.nextId('exchanges');
    exchanges.set(row.id, id);
    if (twin) {
      if (row.retried > twin.retried) to.exchanges.markRetried(id);
      continue;
    }
    for (const hash of [row.request_body, row.response_body, row.document_texts]) copyBody(from.sql, to.sql, hash);
    to.sql.put('exchanges', { ...row, id, trial: trials.get(row.trial) ?? null });
    for (const entry of from.documents.entriesOf(row.id)) to.sql.put('documents', { ...entry, exchange: id });
  }
  return exchanges;
}

/** Adds the trials and exchanges that `to` lacks, and returns their ids there. */
export function mergeTraffic(from: Recording, to: Recording, overlap: Overlap): { trials: NewIds; exchanges: NewIds } {
  const { trials, added } = mergeTrials(from, to);
  const exchanges = mergeExchanges(from, to, trials, overlap);
  // A trial whose answers gave way stays, without its timeline, since other exchanges are filed under it.
  for (const old of added.filter((id) => !overlap.trials.has(id))) {
    const trial = trials.get(old);
    for (const row of from.sql.rows<Row>('SELECT * FROM requests WHERE trial = ?', old)) {
      const served: DocumentRef[] | null = JSON.parse(String(row.documents));
      const documents = served && JSON.stringify(served.map(([exchange, rank]) => [exchanges.get(exchange), rank]));
      to.sql.put('requests', { ...row, trial, exchange: exchanges.get(row.exchange), documents });
    }
    for (const row of from.sql.rows<Row>('SELECT * FROM decisions WHERE trial = ?', old)) {
      copyBody(from.sql, to.sql, row.text);
      to.sql.put('decisions', { ...row, trial });
    }
  }
  return { trials, exchanges };
}
