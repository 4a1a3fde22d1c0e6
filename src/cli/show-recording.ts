import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../domain/errors.ts';
import { findDocuments } from '../queries/find-documents.ts';
import { flaggedDecisions } from '../queries/flagged.ts';
import { isSimulated, overviewOf } from '../queries/overview.ts';
import { findQuestion, questionRecord } from '../queries/question-record.ts';
import { type RecordedSearch, recordedSearches } from '../queries/recorded-searches.ts';
import { trialRecord } from '../queries/trial-record.ts';
import type { Block } from '../report/blocks.ts';
import { simulatedNotice } from '../report/content/verdicts.ts';
import { flaggedBlocks, labellingTable } from '../report/show/flagged.ts';
import { matchBlocks } from '../report/show/matches.ts';
import { overviewBlocks } from '../report/show/overview.ts';
import { questionBlocks } from '../report/show/question.ts';
import { trialBlocks } from '../report/show/trial.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { checkOutputs, writeOutput } from './output-files.ts';
import { printBlocks } from './print-blocks.ts';

interface ShowOptions {
  question?: string;
  trial?: number;
  search?: string;
  flagged?: boolean;
  output?: string;
  limit: number;
  full?: boolean;
  json?: boolean;
}

interface Shown {
  json: object;
  searches?: Iterable<RecordedSearch>;
  blocks(): Block[];
}

function choose(
  recording: Recording,
  { question, trial, search, flagged, output, limit, full = false }: ShowOptions,
): Shown {
  const view = { path: recording.path, full };
  if (trial !== undefined) {
    const record = trialRecord(recording, trial);
    return { json: { trial: record }, blocks: () => trialBlocks(record, view) };
  }
  if (question !== undefined) findQuestion(recording, question);
  if (search !== undefined) {
    const found = findDocuments(recording, search, { question, limit });
    return { json: found, blocks: () => matchBlocks(found, search) };
  }
  if (flagged) {
    const decisions = flaggedDecisions(recording, question);
    if (output !== undefined) writeOutput(output, labellingTable(decisions));
    return { json: { flagged: decisions }, blocks: () => flaggedBlocks(decisions, limit, view) };
  }
  const digest = recording.evidenceDigest();
  const searches = recordedSearches(recording, question);
  if (question === undefined) {
    const overview = overviewOf(recording);
    return { json: { digest, ...overview }, searches, blocks: () => overviewBlocks(overview, digest, view) };
  }
  const record = questionRecord(recording, question);
  return { json: { digest, ...record }, searches, blocks: () => questionBlocks(record, [...searches], view) };
}

function* jsonPieces(head: object, searches: Shown['searches']): Generator<string> {
  const text = JSON.stringify(head, null, 2);
  if (!searches) return yield `${text}\n`;
  yield `${text.slice(0, -2)},\n  "searches": [`;
  let separator = '';
  for (const search of searches) {
    yield `${separator}\n    ${JSON.stringify(search, null, 2).replaceAll('\n', '\n    ')}`;
    separator = ',';
  }
  yield '\n  ]\n}\n';
}

export async function showRecording(path: string, options: ShowOptions): Promise<void> {
  if (options.output !== undefined) {
    if (!options.flagged)
      throw new InputError('--output exports flagged texts, so add --flagged. For a report, use compare --output.');
    checkOutputs([options.output], { inputs: [path], endings: ['.csv'] });
  }
  await withRecording(path, 'read', async (recording) => {
    const { json, searches, blocks } = choose(recording, options);
    const simulated = isSimulated(recording);
    if (!options.json) return printBlocks([...simulatedNotice({ simulated }), ...blocks()]);
    const pieces = Readable.from(jsonPieces({ simulated, ...json }, searches), { highWaterMark: 1 });
    await pipeline(pieces, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // A reader such as `head` has had enough.
      if (error.code !== 'EPIPE') throw error;
    });
  });
}
