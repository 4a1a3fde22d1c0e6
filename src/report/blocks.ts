/** `good` and `bad` are for verdicts alone: scores are losses, so a colour is never taken from a number's sign. */
export type Tone = 'good' | 'bad' | 'neutral' | 'warning' | 'quiet';

export interface Column {
  title: string;
  align?: 'right';
}

export interface Table {
  kind: 'table';
  columns: Column[];
  rows: string[][];
}

/** An answer in a sentence, over the figures or reasons behind it. */
export type Finding = { kind: 'finding'; text: string; tone: Tone; detail: string[] };

/**
 * A piece of a report in no particular format. Every string is plain text and may be the user's: each renderer
 * escapes it for its own medium.
 */
export type Block =
  | { kind: 'heading'; text: string }
  | Finding
  | { kind: 'text'; text: string; tone?: Tone }
  | { kind: 'list'; items: string[]; tone?: Tone }
  | { kind: 'facts'; rows: [label: string, value: string][] }
  | { kind: 'command'; why: string; command: string }
  /** Lines whose spacing matters, such as a drawing. */
  | { kind: 'drawing'; lines: string[] }
  | Table;

export const paragraph = (text: string, tone?: Tone): Block => ({ kind: 'text', text, tone });
export const note = (text: string): Block => paragraph(text, 'quiet');
export const finding = (tone: Tone, text: string, ...detail: string[]): Finding => ({
  kind: 'finding',
  text,
  tone,
  detail,
});

/** A table from its rows' source. A title that starts with `>` marks a column of figures, which aligns right. */
export function table<Row>(rows: readonly Row[], columns: Record<string, (row: Row) => string | number>): Table {
  const cells = Object.values(columns);
  return {
    kind: 'table',
    columns: Object.keys(columns).map((title) =>
      title.startsWith('>') ? { title: title.slice(1), align: 'right' } : { title },
    ),
    rows: rows.map((row) => cells.map((cell) => String(cell(row)))),
  };
}

/** `blocks` under a heading, or nothing where there are none. */
export function section(text: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: 'heading', text }, ...blocks] : [];
}

/** A sentence in pieces, of which the odd ones are the commands that it quotes in backticks. */
export function splitAtCommands(sentence: string): string[] {
  return sentence.split(/`(samefacts [^`\n|]+)`/);
}

/** A list, or nothing where it would be empty. */
export function list(items: string[], tone?: Tone): Block[] {
  return items.length > 0 ? [{ kind: 'list', items, tone }] : [];
}

export function commandBlocks(steps: { why: string; command: string }[]): Block[] {
  return steps.map((step) => ({ kind: 'command', ...step }));
}
