// Every wait for the disk or for a lock happens on this thread, and none on the service's.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../domain/errors.ts';
import { withRecording } from '../store/recording.ts';
import type { CapturedTrial } from './captured-trial.ts';
import { type CaptureHeader, storeCaptured } from './store-captured.ts';

export interface WriterData {
  path: string;
  header: CaptureHeader;
}

/** A trial to hold, or the word to store all that are held. */
export type ToWriter = CapturedTrial | 'store';
/** After an error they are still held. */
export type FromWriter = { stored: number } | { error: string };

const { path, header } = workerData as WriterData;
const held: CapturedTrial[] = [];

async function store(): Promise<FromWriter> {
  const batch = [...held];
  try {
    // The recording is closed in between, so that other commands and services get their turn.
    const stored = await withRecording(path, 'create', (recording) => storeCaptured(recording, header, batch));
    held.splice(0, batch.length);
    return { stored };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

parentPort?.on('message', (message: ToWriter) => {
  if (message === 'store') void store().then((answer) => parentPort?.postMessage(answer));
  else held.push(message);
});
