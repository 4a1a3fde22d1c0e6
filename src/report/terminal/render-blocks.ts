import type { Block, Tone } from '../blocks.ts';
import { oneLine, plainText } from '../plain-text.ts';
import { hang, layOutTable, pad, widest, wrap } from './columns.ts';
import { foldCommand } from './fold-command.ts';

export interface TerminalOptions {
  color: boolean;
  width: number;
}

const STYLES: Record<Tone, string> = { good: '1;32', bad: '1;31', neutral: '1', warning: '33', quiet: '2' };

function linesOf(block: Block, { color, width }: TerminalOptions): string[] {
  const paint = (lines: string[], tone?: Tone): string[] =>
    color && tone ? lines.map((line) => `\u001b[${STYLES[tone]}m${line}\u001b[0m`) : lines;

  switch (block.kind) {
    case 'heading':
      return paint(wrap(oneLine(block.text), width), 'neutral');
    case 'finding':
      return [
        ...paint(wrap(oneLine(block.text), width), block.tone),
        ...block.detail.flatMap((text) => hang('  ', text, width)),
      ];
    case 'text':
      return paint(wrap(block.text, width), block.tone);
    case 'list':
      return block.items.flatMap((item) =>
        paint(hang(block.tone === 'warning' ? '! ' : '- ', item, width), block.tone),
      );
    case 'facts': {
      const labelWidth = widest(block.rows.map(([label]) => oneLine(label)));
      return block.rows.flatMap(([label, value]) =>
        labelWidth < width / 3
          ? hang(pad(oneLine(label), labelWidth + 2), value, width)
          : [...wrap(oneLine(label), width), ...hang('  ', value, width)],
      );
    }
    case 'command':
      return [...wrap(block.why, width), ...paint(foldCommand(plainText(block.command), width), 'neutral')];
    case 'drawing':
      return block.lines.map(plainText);
    case 'table': {
      const { header, body } = layOutTable(block, width);
      return [...paint(header, 'quiet'), ...body];
    }
  }
}

/** A heading sits on what follows it, and a finding of one sentence on the next finding. */
function sitsOn(above: Block, below: Block): boolean {
  if (above.kind === 'finding') return above.detail.length === 0 && below.kind === 'finding';
  return above.kind === 'heading' && below.kind !== 'heading';
}

/** Blocks as text for a terminal, a blank line apart. */
export function renderBlocks(blocks: Block[], options: TerminalOptions): string {
  return blocks
    .map((block, index) => {
      const above = blocks[index - 1];
      const gap = !above || sitsOn(above, block) ? '' : '\n';
      return `${gap}${linesOf(block, options).join('\n')}\n`;
    })
    .join('');
}
