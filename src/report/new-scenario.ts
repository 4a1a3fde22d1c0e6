import type { Step } from '../analysis/report.ts';
import { type Block, commandBlocks } from './blocks.ts';

export function newScenarioBlocks(written: {
  description: string;
  files: string[];
  note: string;
  next: Step[];
}): Block[] {
  return [
    { kind: 'text', text: `Wrote ${written.description}:` },
    { kind: 'list', items: written.files },
    { kind: 'text', text: written.note },
    ...commandBlocks(written.next),
  ];
}
