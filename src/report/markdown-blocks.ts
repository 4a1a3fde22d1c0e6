import { type Block, splitAtCommands, type Table } from './blocks.ts';
import { oneLine, plainText } from './plain-text.ts';

/** GitHub links addresses, mentions, issue numbers and emoji codes after it has read escapes; only a code span stops it. */
const SELF_LINKING = /:\/\/|www\.|@|#\d|:[a-z_]{1,40}:/i;

function fence(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

function codeSpan(word: string, inTable: boolean): string {
  // In a table a pipe ends the cell even inside a code span, and a backslash before it would undo its escape.
  const text = inTable ? word.replace(/\\(?=\|)/g, '\\ ').replaceAll('|', '\\|') : word;
  const ticks = fence(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `\`${text}\``;
}

/** One line in which nothing is markup. */
function inline(text: string, inTable = false): string {
  const escaped = (word: string): string =>
    SELF_LINKING.test(word) ? codeSpan(word, inTable) : word.replace(/[\\`*_[\]<>|~&$#]/g, '\\$&');
  const line = splitAtCommands(oneLine(text))
    .map((piece, index) => (index % 2 === 1 ? codeSpan(piece, inTable) : piece.split(' ').map(escaped).join(' ')))
    .join('');
  return inTable ? line : line.replace(/^[-+=]/, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

function codeBlock(text: string, language = ''): string {
  const ticks = fence(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

function tableText({ columns, rows }: Table): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [
    line(columns.map(({ title }) => inline(title, true))),
    line(columns.map(({ align }) => (align ? '--:' : '---'))),
    ...rows.map((row) => line(row.map((cell) => inline(cell, true)))),
  ].join('\n');
}

function blockText(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `#### ${inline(block.text)}`;
    case 'finding':
      return [`### ${inline(block.text)}`, ...block.detail.map((text) => inline(text))].join('\n\n');
    case 'text':
      return `${block.tone === 'warning' ? '> ' : ''}${inline(block.text)}`;
    case 'list':
      return block.items.map((item) => `- ${inline(item)}`).join('\n');
    case 'facts':
      return block.rows.map(([label, value]) => `- **${inline(label)}**: ${inline(value)}`).join('\n');
    case 'command':
      return `${inline(block.why)}\n\n${codeBlock(plainText(block.command), 'sh')}`.trimStart();
    case 'drawing':
      return codeBlock(plainText(block.lines.join('\n')));
    case 'table':
      return tableText(block);
  }
}

/** GitHub-flavoured Markdown. */
export function markdownBlocks(blocks: Block[]): string {
  return `${blocks.map(blockText).join('\n\n')}\n`;
}
