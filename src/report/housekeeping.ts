import { counted, series, whole } from '../domain/phrasing.ts';
import { isSample, type RunHeader } from '../domain/run.ts';
import type { MergedRuns } from '../store/merge/merge-recordings.ts';
import type { Findings } from '../store/verify/check-recording.ts';
import type { Version } from '../store/versions.ts';
import { type Block, finding, list, paragraph, table } from './blocks.ts';
import { versionWords } from './content/factors.ts';
import { minute } from './show/pieces.ts';

/** A drawing is never wrapped, so each digest can be copied or piped whole. */
function digests(byKind: Record<string, string | null>): Block {
  const lines = Object.entries(byKind).map(([kind, digest]) => `  ${kind.padEnd(10)} ${digest ?? 'unreadable'}`);
  return { kind: 'drawing', lines: ['Digests', ...lines] };
}

type Verified = Findings & { recording: string; expected: { digest: string; matches: string | null } | null };

function verdictOf({ recording, faults, counts, expected, format }: Verified): Block {
  if (faults > 0 || !counts) {
    return finding('bad', `${recording} is damaged: ${counted(faults, 'fault')}.`, 'Restore it from a copy.');
  }
  if (expected?.matches === null) {
    const why = `It is undamaged, but neither of its digests matches ${expected.digest}.`;
    return finding('bad', `${recording} is not the expected recording.`, why);
  }
  const held = series([
    counted(counts.questions, 'question'),
    counted(counts.exchanges, 'exchange'),
    counted(counts.documents, 'search result'),
    counted(counts.trials, 'trial'),
    counted(counts.runs, 'run'),
  ]);
  const pinned = expected ? `, and has the expected ${expected.matches} digest` : '';
  return finding('good', `${recording} is intact${pinned}.`, `Format ${format}: ${held}.`);
}

export function verificationBlocks(result: Verified): Block[] {
  const { damage, faults, notes } = result;
  const more = faults > damage.length ? [`And ${whole(faults - damage.length)} more.`] : [];
  const blocks = [verdictOf(result), ...list([...damage, ...more], 'bad'), ...list(notes, 'quiet')];
  if (faults === 0) blocks.push(digests({ evidence: result.evidenceDigest, recording: result.recordingDigest }));
  return blocks;
}

interface ListedRun extends Omit<RunHeader, 'study' | 'status'>, Version {
  captured: boolean;
  status: string;
  questions: number;
  newest: boolean;
  accepted: boolean;
  changed: string[];
}

function partOf(run: ListedRun): string {
  if (isSample(run)) return ' (partial)';
  return run.shard ? ` (shard ${run.shard})` : '';
}

export function runListBlocks({ runs }: { runs: ListedRun[] }): Block[] {
  if (runs.length === 0) return [paragraph('There are no runs yet. `samefacts replay` stores some.')];
  return [
    table(runs, {
      '>Run': (run) => run.id,
      Config: (run) => run.config + partOf(run),
      'Started (UTC)': (run) => minute(run.startedAt),
      '>Questions': (run) => whole(run.questions),
      ...(runs.some(versionWords) && { Version: versionWords }),
      ...(runs.some(({ changed }) => changed.length > 0) && { Changed: ({ changed }) => changed.join(', ') }),
      State: ({ command, captured, status, newest, accepted }) =>
        [
          captured ? 'capture' : command !== 'replay' && command,
          status !== 'complete' && status,
          newest && 'newest',
          accepted && 'accepted',
        ]
          .filter(Boolean)
          .join(', '),
    }),
  ];
}

interface Written {
  into: string;
  evidenceDigest: string;
}

type Pruned = Written & { keptRuns: number[]; droppedRuns: number[]; bytes: { before: number; after: number } };

export function pruningBlocks({ into, keptRuns, droppedRuns, bytes, evidenceDigest }: Pruned): Block[] {
  const sizes = `${whole(bytes.after / 1024)} KB, from ${whole(bytes.before / 1024)} KB`;
  const text = `Wrote ${into} (${sizes}): ${counted(keptRuns.length, 'run')} kept, ${whole(droppedRuns.length)} left out.`;
  return [paragraph(text), digests({ evidence: evidenceDigest })];
}

type Merged = Written & MergedRuns & { added: Record<'questions' | 'exchanges' | 'runs', number> };

function leftOutBlocks(leftOut: MergedRuns['leftOut']): Block[] {
  if (leftOut.length === 0) return [];
  const names = (runs: typeof leftOut): string => series([...new Set(runs.map(({ config }) => `"${config}"`))]);
  const accepted = leftOut.filter((run) => run.accepted);
  const andAccept =
    accepted.length > 0 ? `, then \`samefacts accept\` for ${names(accepted)}, which the other side had accepted` : '';
  return [
    paragraph(
      `Both sides did some of the same work, and this side's answers stay. Left out: ${counted(leftOut.length, 'run')} of ${names(leftOut)} that used the other side's. Run \`samefacts replay\`${andAccept}.`,
    ),
  ];
}

export function mergerBlocks({ into, added, joined, leftOut, evidenceDigest }: Merged): Block[] {
  const counts = [
    counted(added.questions, 'question'),
    counted(added.exchanges, 'exchange'),
    counted(added.runs, 'run'),
  ];
  return [
    paragraph(`Added ${series(counts)} to ${into}.`),
    ...list(
      joined.map(({ run, config, shards }) => `Run ${run} is "${config}", joined from ${counted(shards, 'shard')}.`),
    ),
    ...leftOutBlocks(leftOut),
    digests({ evidence: evidenceDigest }),
  ];
}
