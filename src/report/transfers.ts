import { basename } from 'node:path';
import { counted } from '../domain/phrasing.ts';
import type { TextLeftOut } from '../store/without-text.ts';
import type { ImportedFile } from '../transfer/store-file.ts';
import type { ImportedRun } from '../transfer/store-trace-runs.ts';
import { type Block, table } from './blocks.ts';

export function importBlocks(
  imported: { files: ImportedFile[]; runs: ImportedRun[]; digest: string },
  into: string,
): Block[] {
  const runs = imported.runs.map(({ config, questions }): [string, string] => [
    'Run',
    `${config} (${counted(questions, 'question')})`,
  ]);
  return [
    table(imported.files, {
      File: ({ file }) => basename(file),
      Question: ({ questions }) =>
        questions.length === 1 ? String(questions[0]) : counted(questions.length, 'question'),
      '>Exchanges': ({ exchanges }) => exchanges,
      '>New': ({ exchanges, alreadyThere }) => exchanges - alreadyThere,
      '>Searches': ({ searches }) => searches,
      '>Documents': ({ documents }) => documents,
    }),
    { kind: 'facts', rows: [...runs, ['Recording', into], ['Digest', imported.digest]] },
  ];
}

/** What `export` says beside its output. `file` is given where it should be named. */
export function exportNotes(
  exported: Record<'questions' | 'exchanges' | 'modelCallsLeftOut', number>,
  file?: string,
): string[] {
  const { questions, exchanges, modelCallsLeftOut } = exported;
  const notes: string[] = [];
  if (file !== undefined)
    notes.push(`Wrote ${file}: ${counted(exchanges, 'exchange')} of ${counted(questions, 'question')}`);
  if (modelCallsLeftOut > 0)
    notes.push(`Left out ${counted(modelCallsLeftOut, 'model call')}; --model-calls adds them.`);
  return notes;
}

export function memberNotes(exported: { rows: number; configs: string[]; leftOut: string[] }, file?: string): string[] {
  const { rows, configs, leftOut } = exported;
  return [
    ...(file === undefined
      ? []
      : [`Wrote ${file}: ${counted(rows, 'row')} of ${counted(configs.length, 'configuration')}`]),
    ...leftOut.map((name) => `Left out "${name}": its latest run is invalid.`),
  ];
}

export function withoutTextNotes(
  exported: { leftOut: TextLeftOut; evidenceDigest: string | null; recordingDigest: string | null },
  file: string,
): string[] {
  const { bodies, quotations, quotingAnswers } = exported.leftOut;
  const notes = [
    `Wrote ${file}, without the text of ${counted(bodies, 'request or reply', 'requests and replies')}. Addresses, titles and queries stay.`,
    `Evidence digest ${exported.evidenceDigest}, as in the original`,
    `Recording digest ${exported.recordingDigest}${quotations === 0 ? ', as in the original' : ''}`,
    quotations > 0 &&
      `Left out ${counted(quotations, 'rationale or detail', 'rationales and details')} that quoted a document, so the recording digest is a new one. --keep-quotations keeps both.`,
    quotingAnswers > 0 &&
      `Kept ${counted(quotingAnswers, 'answer')} with a quotation, since answers are what is scored.`,
  ];
  return notes.filter((note) => note !== false);
}
