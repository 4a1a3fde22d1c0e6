// Unpacks and checks the bodies that `ReadAhead` sends. One that fails is left out, for the main thread to report.
import { type MessagePort, workerData } from 'node:worker_threads';
import { type BodyRow, decodeBody } from '../store/bodies.ts';

export interface Packed {
  question: string;
  rows: BodyRow[];
}

export interface Unpacked {
  question: string;
  /** Each body's hash and size, in the order that `bytes` holds them. */
  sizes: [string, number][];
  bytes: ArrayBuffer;
}

const port: MessagePort = workerData;

port.on('message', ({ question, rows }: Packed) => {
  const bytes = new Uint8Array(rows.reduce((total, { size }) => total + size, 0));
  const sizes: Unpacked['sizes'] = [];
  let at = 0;
  for (const row of rows) {
    const body = decodeBody(row);
    if (!body) continue;
    bytes.set(body, at);
    at += body.length;
    sizes.push([row.hash, body.length]);
  }
  port.postMessage({ question, sizes, bytes: bytes.buffer } satisfies Unpacked, [bytes.buffer]);
});
