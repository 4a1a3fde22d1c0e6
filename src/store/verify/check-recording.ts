import { DamagedRecordingError, messageOf } from '../../domain/errors.ts';
import { counted } from '../../domain/phrasing.ts';
import type { Question } from '../../domain/question.ts';
import type { RunHeader } from '../../domain/run.ts';
import { formatOf } from '../migrations.ts';
import { Recording } from '../recording.ts';
import { countRows } from '../rows.ts';
import { codeOf, explainStorageError } from '../sqlite.ts';
import { changedEvidence } from './citations.ts';
import { contentFaults } from './contents.ts';
import { forecastFaults } from './forecasts.ts';
import { digestRows } from './row-digest.ts';
import { fileFaults, pageFaults, referenceFaults } from './structure.ts';

const COUNTED = ['questions', 'exchanges', 'documents', 'bodies', 'trials', 'runs'] as const;
const MOST_NAMED = 50;

export interface Findings {
  /** These four are null where damage stopped them from being read. */
  format: number | null;
  evidenceDigest: string | null;
  recordingDigest: string | null;
  counts: Record<(typeof COUNTED)[number], number> | null;
  /** The first 50 faults, as sentences. */
  damage: string[];
  faults: number;
  /** What is worth knowing and is not damage. */
  notes: string[];
}

/** The part of a message that says what is wrong, without its advice to run `verify`. */
function causeOf(error: unknown): string {
  return /is damaged: (.*)\. Run `samefacts verify`/s.exec(messageOf(error))?.[1] ?? messageOf(error);
}

function* runFaults(
  recording: Recording,
  header: RunHeader,
  questions: Map<string, Question>,
  notes: string[],
): Generator<string> {
  const name = `Run ${header.id} (${header.config})`;
  if (header.status !== 'complete') {
    notes.push(`${name} is unfinished, and is never compared.`);
    return;
  }
  const run = recording.runs.load(header.id);
  yield* forecastFaults(run, questions);
  const { added, altered } = changedEvidence(recording, run);
  for (const question of altered)
    yield `${name} cites other evidence than question ${JSON.stringify(question)} now has`;
  if (added.length > 0) notes.push(`${name} is older than some evidence of ${counted(added.length, 'question')}.`);
}

function examine(recording: Recording, findings: Findings): void {
  const { sql, path } = recording;
  const report = (fault: string): void => {
    if (++findings.faults <= MOST_NAMED) findings.damage.push(`${fault}.`);
  };
  /** A damaged file can make anything throw. That is one more finding, and the other checks go on. */
  const attempt = (what: string, check: () => Iterable<string>): void => {
    try {
      for (const fault of check()) report(fault);
    } catch (error) {
      if (/^SQLITE_(BUSY|LOCKED|FULL|CANTOPEN)/.test(codeOf(error))) throw explainStorageError(error, path);
      report(`${what} could not be read: ${causeOf(error)}`);
    }
  };
  recording.holdSteady();
  attempt('Its pages', () => pageFaults(sql));
  attempt('Its rows', function* () {
    findings.format = formatOf(sql.db);
    findings.recordingDigest = yield* digestRows(sql);
    findings.evidenceDigest = recording.evidenceDigest();
    findings.counts = Object.fromEntries(COUNTED.map((table) => [table, countRows(sql, table)])) as Findings['counts'];
  });
  attempt('Its references', () => referenceFaults(sql));
  attempt('Its bodies', () => {
    if (recording.bodies.areWithheld)
      findings.notes.push(
        'It was published without text: it holds the hash of each request and reply, but not the bytes.',
      );
    return contentFaults(recording);
  });
  const questions = new Map<string, Question>();
  attempt('Its questions', () => {
    // A row that fails its checksum has been named already.
    if (findings.faults === 0) for (const question of recording.questions.list()) questions.set(question.id, question);
    return [];
  });
  attempt('Its runs', () => {
    for (const header of recording.runs.list()) {
      attempt(`Run ${header.id}`, () => runFaults(recording, header, questions, findings.notes));
    }
    return [];
  });
  recording.close();
  // Only once SQLite has let go: closing any other handle on the file would drop its locks.
  attempt('Its header', () => fileFaults(path));
}

/** Reads all of a recording, a row at a time. Damage is a finding; a path that is no recording at all is an error. */
export function checkRecording(path: string): Findings {
  const findings: Findings = {
    ...{ format: null, evidenceDigest: null, recordingDigest: null, counts: null },
    ...{ damage: [], faults: 0, notes: [] },
  };
  let recording: Recording | undefined;
  try {
    recording = new Recording(path, 'read');
    examine(recording, findings);
    return findings;
  } catch (error) {
    if (!(error instanceof DamagedRecordingError)) throw error;
    return { ...findings, damage: [`It cannot be opened: ${causeOf(error)}.`], faults: 1 };
  } finally {
    recording?.close();
  }
}
