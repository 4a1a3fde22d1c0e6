import stringWidth from 'fast-string-width';

const WORD = /(?:'[^']*'|\\.|[^\s'\\])+/g;
const INDENT = '  ';

/** A command within `width` columns, continued with backslashes so that a shell still reads it as one. */
export function foldCommand(command: string, width: number): string[] {
  if (stringWidth(INDENT + command) <= width) return [INDENT + command];
  const room = width - ' \\'.length;
  const lines: string[] = [];
  let line = ' ';
  for (const word of command.match(WORD) ?? []) {
    if (stringWidth(`${line} ${word}`) > room && line.trim() !== '') {
      lines.push(`${line} \\`);
      line = `${INDENT} `;
    }
    line += ` ${word}`;
    // A shell joins a bare word across lines; inside quotes it would not.
    while (line.length > room && !word.includes("'")) {
      lines.push(`${line.slice(0, room)}\\`);
      line = line.slice(room);
    }
  }
  return [...lines, line];
}
