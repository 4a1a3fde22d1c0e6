import { type Block, splitAtCommands, type Table } from '../blocks.ts';
import { type Content, type Markup, markup } from '../markup.ts';

/** A wide table scrolls by itself, so it takes the keyboard's focus. */
export function htmlTable({ columns, rows }: Table, mark: (row: number, column: number) => string = () => ''): Markup {
  const classes = (row: number, column: number): Content => {
    const names = [columns[column]?.align && 'figure', row >= 0 && mark(row, column)].filter(Boolean).join(' ');
    return names && markup` class="${names}"`;
  };
  const head = columns.map(({ title }, column) => markup`<th scope="col"${classes(-1, column)}>${title}</th>`);
  const body = rows.map(
    ([name, ...cells], row) =>
      markup`<tr><th scope="row">${name}</th>${cells.map((cell, index) => markup`<td${classes(row, index + 1)}>${cell}</td>`)}</tr>`,
  );
  return markup`<div class="scroll" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export function prose(sentence: string): Content {
  return splitAtCommands(sentence).map((piece, index) => (index % 2 === 1 ? markup`<code>${piece}</code>` : piece));
}

function blockMarkup(block: Block): Content {
  switch (block.kind) {
    case 'heading':
      return markup`<h3>${block.text}</h3>`;
    case 'finding':
      return [
        markup`<p class="answer ${block.tone}">${block.text}</p>`,
        block.detail.map((text) => markup`<p>${text}</p>`),
      ];
    case 'text':
      return markup`<p class="${block.tone ?? ''}">${block.text}</p>`;
    case 'list':
      return markup`<ul class="${block.tone ?? ''}">${block.items.map((item) => markup`<li>${prose(item)}</li>`)}</ul>`;
    case 'facts':
      return markup`<dl>${block.rows.map(([label, value]) => markup`<dt>${label}</dt><dd>${prose(value)}</dd>`)}</dl>`;
    case 'command':
      return markup`<p>${block.why}</p><pre class="command">${block.command}</pre>`;
    case 'drawing':
      return markup`<pre>${block.lines.join('\n')}</pre>`;
    case 'table':
      return htmlTable(block);
  }
}

export function htmlBlocks(blocks: Block[]): Content[] {
  return blocks.map(blockMarkup);
}

/** Groups of blocks, side by side where they fit. */
export function tiles(...groups: Block[][]): Content[] {
  const filled = groups.filter((blocks) => blocks.length > 0).map((blocks) => markup`<div>${htmlBlocks(blocks)}</div>`);
  return filled.length > 0 ? [markup`<div class="tiles">${filled}</div>`] : [];
}

export function folded(summary: string, content: Content): Markup {
  return markup`<details><summary>${summary}</summary>${content}</details>`;
}
