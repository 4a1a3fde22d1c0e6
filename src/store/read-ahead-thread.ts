// Reads, unpacks and checks each question's evidence for `ReadAhead`, a few questions before they are needed.
import { type MessagePort, workerData } from 'node:worker_threads';
import { TOP_UP } from '../domain/exchange.ts';
import { MEGABYTE } from '../domain/limits.ts';
import { Bodies } from './bodies.ts';
import { Connection } from './connection.ts';
import { questionDigest } from './digests.ts';
import { firstByKey, lastChecksum } from './evidence-rows.ts';
import { connect } from './sqlite.ts';

export interface Orders {
  path: string;
  questions: string[];
  /** Its one entry is how many of the questions have started. */
  started: Int32Array;
  port: MessagePort;
  /** The `lastChecksum` of a reader that holds steady. Any other connection gets only bodies, which answer to their hash. */
  steadyAt: unknown;
}

export interface Delivery {
  /** The question's index. */
  at: number;
  /** Each body's hash and size, in the order that `bytes` holds them. */
  sizes: [string, number][];
  bytes: ArrayBuffer;
  evidence: { exchanges: Record<string, string[]>; digest: string } | undefined;
}

/** Far enough to last while the compiler or the collector has this thread's core. */
const MOST_AHEAD = { questions: 96, bytes: 24 * MEGABYTE };
const MOST_BYTES_A_QUESTION = MEGABYTE;
const MOST_ROWS_A_QUESTION = 200;

const { path, questions, started, port, steadyAt }: Orders = workerData;
const sql = new Connection(connect(path, { readonly: true, fileMustExist: true }), path);
const bodies = new Bodies(sql);
if (steadyAt) sql.db.exec('BEGIN');
const seesTheSame = steadyAt && steadyAt === lastChecksum(sql);

function evidenceOf(question: string): Delivery['evidence'] {
  const exchanges: Record<string, string[]> = {};
  for (const sample of ['', TOP_UP]) {
    const rows = sql.rowsAsJson(firstByKey(MOST_ROWS_A_QUESTION + 1), question, sample);
    if (rows && rows.length <= MOST_ROWS_A_QUESTION) exchanges[sample] = rows;
  }
  return { exchanges, digest: questionDigest(sql, question) };
}

/** By question, the bytes that were delivered. */
const delivered = new Uint32Array(questions.length);
const isFar = (at: number, count: number): boolean =>
  at >= count + MOST_AHEAD.questions || delivered.subarray(count, at).reduce((a, b) => a + b, 0) >= MOST_AHEAD.bytes;

/** Waits until a question is near, and says whether it is still to come. */
function isDue(at: number): boolean {
  let count = Atomics.load(started, 0);
  for (; isFar(at, count); count = Atomics.load(started, 0)) Atomics.wait(started, 0, count);
  return at >= count;
}

for (const [at, question] of questions.entries()) {
  if (!isDue(at)) continue;
  const found = bodies.soundEvidenceOf(question, MOST_BYTES_A_QUESTION);
  const sizes = found.map(([hash, body]): [string, number] => [hash, body.length]);
  const bytes = Buffer.allocUnsafeSlow(found.reduce((total, [, body]) => total + body.length, 0));
  found.reduce((end, [, body]) => end + body.copy(bytes, end), 0);
  delivered[at] = bytes.length;
  const evidence = seesTheSame ? evidenceOf(question) : undefined;
  port.postMessage({ at, sizes, bytes: bytes.buffer, evidence } satisfies Delivery, [bytes.buffer]);
}
sql.db.close();
