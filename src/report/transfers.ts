import { basename } from 'node:path';
import { counted } from '../domain/phrasing.ts';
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
