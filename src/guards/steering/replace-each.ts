const PIECES_AT_ONCE = 4096;

/**
 * `text.replace(pattern, ...)` for a global pattern. The built-in holds every match until the end, and collecting
 * that garbage makes a text of a million matches several times slower per character than a short one.
 */
export function replaceEach(text: string, pattern: RegExp, replacement: (match: RegExpExecArray) => string): string {
  const joined: string[] = [];
  const pieces: string[] = [];
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    pieces.push(text.slice(copied, match.index), replacement(match));
    copied = pattern.lastIndex;
    if (pieces.length >= PIECES_AT_ONCE) joined.push(pieces.splice(0).join(''));
  }
  return copied === 0 ? text : [...joined, ...pieces, text.slice(copied)].join('');
}
