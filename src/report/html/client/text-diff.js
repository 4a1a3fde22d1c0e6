import { diffLines, diffWordsWithSpace } from 'diff';

/** The diff takes time quadratic in its edits; texts further apart than this are compared by line. */
const MOST_EDITS = 1000;
const CONTEXT = 160;

const INVISIBLE = /[\s\p{Cf}\p{Cc}]/gu;
const SIGNS = { ' ': '·', '\t': '→', '\n': '↵\n', '\r': '␍' };

function signFor(character) {
  return SIGNS[character] ?? `<U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

const inkOf = (text) => text.replace(INVISIBLE, '');

export const differInSpaceOnly = (before, after) => before !== after && inkOf(before) === inkOf(after);

function changesBetween(before, after) {
  const options = { maxEditLength: MOST_EDITS };
  const changes = diffWordsWithSpace(before, after, options) ?? diffLines(before, after, options);
  return (
    changes ?? [
      { value: before, removed: true },
      { value: after, added: true },
    ]
  );
}

function sideOf(changes, hidden, showsAllSpace) {
  const isEdit = (change) => Boolean(change?.added || change?.removed);
  const pieces = [];
  for (const [index, change] of changes.entries()) {
    const { value } = change;
    if (change[hidden] || value === '') continue;
    // A space between two edited words joins them into one mark.
    const joins = value === ' ' && pieces.at(-1)?.changed && isEdit(changes[index + 1]) && !showsAllSpace;
    const changed = isEdit(change) || Boolean(joins);
    if (changed && pieces.at(-1)?.changed) pieces.at(-1).text += value;
    else pieces.push({ text: value, changed });
  }
  return pieces.map(({ text, changed }) => {
    const isUnseen = changed && (showsAllSpace || inkOf(text) === '');
    return { text: isUnseen ? text.replace(INVISIBLE, signFor) : text, changed };
  });
}

/** Each text in pieces, changed or not. A change that has no ink of its own is spelled in signs. */
export function diffTexts(before, after) {
  const changes = changesBetween(before, after);
  const showsAllSpace = differInSpaceOnly(before, after);
  return [sideOf(changes, 'added', showsAllSpace), sideOf(changes, 'removed', showsAllSpace)];
}

/** The pieces, with the middle of each long unchanged one replaced by its length. */
export function nearChanges(pieces) {
  return pieces.flatMap((piece) => {
    const { text, changed } = piece;
    if (changed || text.length < 3 * CONTEXT) return piece;
    const [head, tail] = [text.slice(0, CONTEXT).replace(/\s\S*$/, ''), text.slice(-CONTEXT).replace(/^\S*\s/, '')];
    return [{ text: head }, { text: '', skipped: text.length - head.length - tail.length }, { text: tail }];
  });
}
