import { stripVTControlCharacters } from 'node:util';

/** Control characters other than tab and line feed, and the overrides that reorder what a reader sees. */
const CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that a terminal will only display: it cannot move the cursor, retitle the window or hide what follows. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/\r\n?/g, '\n').replace(CONTROLS, '');
}

/** `plainText` on one line, for a name or a table's cell. */
export function oneLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ').trim();
}

/** At most `length` characters, ending in an ellipsis where it was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** GitHub's runner obeys `::error::` at the start of a line, however indented. */
const LEADING_COMMAND = /^([^\S\n]*):(?=:)/gm;
/** These it obeys anywhere in a line, as Azure Pipelines and TeamCity do theirs. */
export const INLINE_COMMAND = /#(?=#(?:vso|teamcity)?\[)/gi;

/** Lines that a CI runner will only log. Wrapping decides where a line starts, so this comes last. */
export function withoutRunnerCommands(lines: string): string {
  return lines.replace(LEADING_COMMAND, '$1: ').replace(INLINE_COMMAND, '# ');
}

/** Control characters spelt as JSON does, so that a file keeps them and a terminal that shows it does not obey them. */
export function spellControls(text: string): string {
  return text.replace(CONTROLS, (control) =>
    control === '\r' ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
