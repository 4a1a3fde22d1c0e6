import type { Merger } from '../commands/merge.ts';
import type { Pruning } from '../commands/prune.ts';
import type { RunList } from '../commands/runs.ts';
import type { Verification } from '../commands/verify.ts';
import { counted, series, whole } from '../domain/phrasing.ts';
import { type Block, list, table } from '../report/blocks.ts';
import { printBlocks } from './print-blocks.ts';

/** Never wrapped, so that each can be copied or piped whole. */
function printDigests(digests: { evidence: string | null; recording?: string | null }): void {
  const lines = Object.entries(digests).map(([kind, digest]) => `  ${kind.padEnd(10)} ${digest ?? 'unreadable'}\n`);
  process.stdout.write(`\nDigests\n${lines.join('')}`);
}

function verdictOf({ recording, faults, counts, expected, format }: Verification): Block {
  const finding = (tone: 'good' | 'bad', text: string, ...detail: string[]): Block => ({
    kind: 'finding',
    tone,
    text,
    detail,
  });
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

export function printVerification(result: Verification): void {
  const { damage, faults, notes } = result;
  const more = faults > damage.length ? [`And ${whole(faults - damage.length)} more.`] : [];
  printBlocks([verdictOf(result), ...list([...damage, ...more], 'bad'), ...list(notes, 'quiet')]);
  if (faults === 0) printDigests({ evidence: result.evidenceDigest, recording: result.recordingDigest });
}

export function printRuns({ runs }: RunList): void {
  const rows = table(runs, {
    '>Run': (run) => run.id,
    Config: (run) => run.config + (run.shard ? ` (shard ${run.shard})` : ''),
    Command: (run) => run.command,
    'Started (UTC)': (run) => run.startedAt.slice(0, 16).replace('T', ' '),
    '>Questions': (run) => whole(run.questions),
    State: ({ status, newest, accepted }) =>
      [status !== 'complete' && status, newest && 'newest', accepted && 'accepted'].filter(Boolean).join(', '),
  });
  printBlocks([
    runs.length > 0 ? rows : { kind: 'text', text: 'There are no runs yet. `samefacts replay` stores some.' },
  ]);
}

export function printPruning({ into, keptRuns, droppedRuns, bytes, evidenceDigest }: Pruning): void {
  const sizes = `${whole(bytes.after / 1024)} KB, from ${whole(bytes.before / 1024)} KB`;
  const text = `Wrote ${into} (${sizes}): ${counted(keptRuns.length, 'run')} kept, ${whole(droppedRuns.length)} left out.`;
  printBlocks([{ kind: 'text', text }]);
  printDigests({ evidence: evidenceDigest });
}

export function printMerger({ into, added, joined, evidenceDigest }: Merger): void {
  const counts = [
    counted(added.questions, 'question'),
    counted(added.exchanges, 'exchange'),
    counted(added.runs, 'run'),
  ];
  printBlocks([
    { kind: 'text', text: `Added ${series(counts)} to ${into}.` },
    ...list(
      joined.map(({ run, config, shards }) => `Run ${run} is "${config}", joined from ${counted(shards, 'shard')}.`),
    ),
  ]);
  printDigests({ evidence: evidenceDigest });
}
