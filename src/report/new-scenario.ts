import type { Step } from '../analysis/report.ts';
import { type Block, commandBlocks, paragraph } from './blocks.ts';

export function newScenarioBlocks(written: {
  description: string;
  files: string[];
  note: string;
  next: Step[];
}): Block[] {
  return [
    paragraph(`Wrote ${written.description}:`),
    { kind: 'list', items: written.files },
    paragraph(written.note),
    ...commandBlocks(written.next),
  ];
}
