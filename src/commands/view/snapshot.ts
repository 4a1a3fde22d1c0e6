import { randomUUID } from 'node:crypto';
import { on } from 'node:events';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Report } from '../../analysis/report.ts';
import { DamagedRecordingError, InputError, SamefactsError } from '../../domain/errors.ts';
import { sameJson } from '../../domain/json.ts';
import type { RunHeader } from '../../domain/run.ts';
import { indexEvidence } from '../../queries/question-evidence.ts';
import { workingFolder } from '../../queries/working-folder.ts';
import { pageEvidence } from '../../report/html/page-evidence.ts';
import { type Recording, withRecording } from '../../store/recording.ts';
import type { ReportJob, ReportMessage } from './report-thread.ts';

/** A comparison as it stood when a page was asked for. The recording is open only while something is read. */
export interface Snapshot {
  /** Names it in its page's requests. */
  version: string;
  page(): string;
  /** Undefined for a question that it lacks. */
  question(id: string, sides: number[] | undefined): Promise<object | undefined>;
  audits(): Promise<object>;
  /** Whether any file that it was made from has changed. */
  isOutdated(): boolean;
  close(): Promise<unknown>;
}

export const CHANGED = 'The recording has changed since this page was loaded. Reload the page.';

/** Far more than anyone reads, and little enough for a browser to lay out. */
const LONGEST = { document: 1_000_000, text: 1_000_000 };
const NO_LIMIT = { list: Infinity, data: Infinity };

function stampOf(paths: string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return JSON.stringify(stats.map((file) => file && [file.ino, file.size, file.mtimeMs]));
}

const runIdsOf = ({ configs }: Report): (number | undefined)[] => configs.map(({ run }) => run);

/** The comparison runs in a thread of its own, so that transcripts are served while the audits go on. */
function startReports(job: ReportJob): { thread: Worker; next(): Promise<{ report: Report; inputs: string[] }> } {
  // What a scenario prints as it loads is no part of our output.
  const thread = new Worker(new URL('report-thread.js', import.meta.url), {
    workerData: job,
    stdout: true,
    execArgv: [],
  });
  thread.stdout.resume();
  const messages = on(thread, 'message', { close: ['exit'] });
  async function next(): Promise<{ report: Report; inputs: string[] }> {
    const message: ReportMessage | undefined = (await messages.next()).value?.[0];
    if (!message) throw new SamefactsError(`${job.source} ended its thread as it loaded. Make it return or throw.`);
    if ('report' in message) return message;
    if (message.isDamage) throw new DamagedRecordingError(message.fault);
    throw message.isInput ? new InputError(message.fault) : new SamefactsError(message.fault);
  }
  return { thread, next };
}

async function snapshotFrom({ thread, next }: ReturnType<typeof startReports>): Promise<Snapshot> {
  const [{ report: quick, inputs }, html] = await Promise.all([next(), import('../../report/html.ts')]);
  const path = resolve(quick.recording?.path ?? '');
  const files = [path, `${path}-wal`, ...inputs];
  const [version, stamp, folder] = [randomUUID(), stampOf(files), workingFolder()];
  let audited: Report | undefined;
  const audits = next().then(({ report }) => {
    if (!sameJson(runIdsOf(report), runIdsOf(quick))) throw new InputError(CHANGED);
    audited = report;
    return html.auditedParts(report);
  });
  // Whoever asks for the audits gets their error.
  void audits.catch(() => {}).finally(() => thread.terminate());

  // A finished run never changes, so only another file in the recording's place can mislead a page that is open.
  const headersIn = (recording: Recording): RunHeader[] =>
    recording.runs.list().filter(({ id }) => runIdsOf(quick).includes(id));
  const { headers, reader } = await withRecording(path, 'read', (recording) => ({
    headers: headersIn(recording),
    reader: indexEvidence(recording, quick),
  }));
  const known = new Set(quick.rows.map(({ question }) => question));

  return {
    version,
    page: () =>
      html.renderHtml(audited ?? quick, { served: version }, { folder, budget: NO_LIMIT, auditing: !audited }),
    question: (id, sides) =>
      withRecording(path, 'read', (recording) => {
        if (!sameJson(headersIn(recording), headers)) throw new InputError(CHANGED);
        if (!reader || !known.has(id)) return undefined;
        return pageEvidence(reader(recording)(id, { texts: true, ...(sides && { sides }) }), LONGEST);
      }),
    audits: () => audits,
    isOutdated: () => stampOf(files) !== stamp,
    close: () => thread.terminate(),
  };
}

export async function takeSnapshot(job: ReportJob): Promise<Snapshot> {
  const reports = startReports(job);
  try {
    return await snapshotFrom(reports);
  } catch (error) {
    await reports.thread.terminate();
    throw error;
  }
}
