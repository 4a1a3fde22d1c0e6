// Compares twice: first without the audits, which read every document, and then with them.
import { parentPort, workerData } from 'node:worker_threads';
import type { Report } from '../../analysis/report.ts';
import { DamagedRecordingError, InputError, messageOf } from '../../domain/errors.ts';
import { type CompareOptions, compareStored } from '../compare.ts';

export interface ReportJob {
  source: string;
  options: Omit<CompareOptions, 'onLoad'>;
}

/** `inputs` are the files of the scenario. */
export type ReportMessage =
  { report: Report; inputs: string[] } | { fault: string; isDamage: boolean; isInput: boolean };

const { source, options } = workerData as ReportJob;
const post = (message: ReportMessage): void => parentPort?.postMessage(message);
let inputs: string[] = [];

try {
  for (const audits of [false, true]) {
    const report = await compareStored(source, { ...options, onLoad: (files) => (inputs = files) }, { audits });
    post({ report, inputs });
  }
} catch (error) {
  post({
    fault: messageOf(error),
    isDamage: error instanceof DamagedRecordingError,
    isInput: error instanceof InputError,
  });
}
