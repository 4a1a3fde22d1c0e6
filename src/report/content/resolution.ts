import { commandLine } from '../../domain/command-line.ts';
import { counted, whole } from '../../domain/phrasing.ts';
import type { Outcome, Resolution } from '../../domain/question.ts';
import { type Block, paragraph, table } from '../blocks.ts';

const word = (outcome: Outcome | null): string => (outcome === null ? 'unresolved' : outcome === 1 ? 'yes' : 'no');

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
      was: ({ from }) => word(from),
      now: ({ to }) => word(to),
      ...(corrections.some(({ note }) => note) && { note: ({ note }) => note ?? '' }),
    }),
    next,
  ];
}
