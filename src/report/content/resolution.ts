import { commandLine } from '../../domain/command-line.ts';
import { counted, whole } from '../../domain/phrasing.ts';
import type { KindName, Outcome, Resolution } from '../../domain/question.ts';
import { KINDS } from '../../kinds/index.ts';
import { type Block, paragraph, table } from '../blocks.ts';
import { clip, oneLine } from '../plain-text.ts';

const word = (outcome: Outcome | null, kind: KindName = 'binary'): string =>
  outcome === null ? 'unresolved' : clip(oneLine(KINDS[kind].describeOutcome(outcome)), 60);

/** The counts, and each correction in full, since a correction moves scores that someone may have quoted. */
export function resolutionBlocks({ changes, unchanged, unresolved }: Resolution, recording: string): Block[] {
  const corrections = changes.filter(({ from }) => from !== null);
  const added = `Added ${counted(changes.length - corrections.length, 'outcome')}`;
  const open =
    unresolved > 0 ? `Still unresolved: ${counted(unresolved, 'question')}.` : 'Every question has an outcome.';
  const text = `${added}, corrected ${whole(corrections.length)} and left ${whole(unchanged)} unchanged. ${open}`;
  const next: Block = { kind: 'command', why: 'Score the stored runs:', command: commandLine('compare', recording) };
  if (corrections.length === 0) return [paragraph(text), next];
  return [
    paragraph(text),
    table(corrections, {
      question: ({ question }) => question,
      was: ({ from, kind }) => word(from, kind),
      now: ({ to, kind }) => word(to, kind),
      ...(corrections.some(({ note }) => note) && { note: ({ note }) => note ?? '' }),
    }),
    next,
  ];
}
