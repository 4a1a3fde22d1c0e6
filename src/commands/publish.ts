import { InputError } from '../domain/errors.ts';
import { assess, isValid } from '../history/assess.ts';
import { latestOfEach } from '../history/series.ts';
import { renderMemberTable } from '../report/member-table.ts';
import { writeNewRecording } from '../store/new-recording.ts';
import { withRecording } from '../store/recording.ts';
import { checkRecording } from '../store/verify/check-recording.ts';
import { copyWithoutText, type TextLeftOut } from '../store/without-text.ts';
import { writePieces } from '../transfer/formats/write-pieces.ts';
import type { ExportOptions } from './export.ts';
import { requireIntact } from './verify.ts';

export interface WithoutTextOptions {
  /** The recording to write. It must not exist. */
  output: string;
  /** Keeps rationales and details that quote a document, and with them the recording digest. */
  keepQuotations?: boolean | undefined;
}

export interface ExportedWithoutText {
  leftOut: TextLeftOut;
  /** The copy's. The evidence digest is always the original's, and so is the other unless quotations were left out. */
  evidenceDigest: string | null;
  recordingDigest: string | null;
}

/** Writes a copy that may be published where the documents may not. It still verifies, re-scores and re-aggregates. */
export async function exportWithoutText(
  recording: string,
  { output, keepQuotations = false }: WithoutTextOptions,
): Promise<ExportedWithoutText> {
  requireIntact(recording);
  const leftOut = await withRecording(recording, 'read', (source) => {
    source.bodies.requireText();
    return writeNewRecording(output, (copy) => copyWithoutText(source, copy, keepQuotations));
  });
  const { evidenceDigest, recordingDigest } = checkRecording(output);
  return { leftOut, evidenceDigest, recordingDigest };
}

export interface ExportedMembers {
  rows: number;
  configs: string[];
  /** The configurations whose latest run is invalid. Scoring their rows would turn that into a result. */
  leftOut: string[];
}

/** Writes a CSV row for each member's answer in each configuration's latest run. `score` reads it. */
export function exportMembers(recording: string, { output }: Pick<ExportOptions, 'output'>): Promise<ExportedMembers> {
  return withRecording(recording, 'read', async (opened) => {
    const questions = opened.questions.list();
    const all = [...latestOfEach(opened).values()].map(({ id }) => opened.runs.loadSoFar(id));
    const runs = all.filter((run) => isValid(assess(run, { study: run.study, questions })));
    if (runs.length === 0)
      throw new InputError(`${recording} has no valid run to export. Run \`samefacts replay\` first.`);
    const { csv, rows } = renderMemberTable(runs, questions);
    await writePieces(output, [csv]);
    const leftOut = all.filter((run) => !runs.includes(run)).map(({ config }) => config);
    return { rows, configs: runs.map(({ config }) => config), leftOut };
  });
}
