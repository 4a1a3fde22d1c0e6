import { button, counted, element } from './dom.js';
import { differInSpaceOnly, diffTexts, nearChanges } from './text-diff.js';

const FIRST_CHARACTERS = 900;
/** With less of their text in common than this, two texts are simply different, and marks would be noise. */
const LEAST_SHARED = 0.35;

const lengthOf = (pieces) => pieces.reduce((sum, { text }) => sum + text.length, 0);

function firstPart(pieces) {
  let room = FIRST_CHARACTERS;
  return pieces.flatMap((piece) => {
    if (room <= 0) return [];
    const text = piece.text.length > room ? `${piece.text.slice(0, room)}…` : piece.text;
    room -= piece.text.length;
    return { ...piece, text };
  });
}

function nodesOf(pieces) {
  return pieces.map(({ text, changed, skipped }) => {
    if (skipped) return element('span.skipped', `${counted(skipped, 'character')} the same`);
    return changed ? element('mark', text) : text;
  });
}

/** A long text shows its opening, or what surrounds its changes, until all of it is asked for. */
export function textBlock({ text, cut }, pieces = [{ text }]) {
  const isLong = lengthOf(pieces) > 1.3 * FIRST_CHARACTERS;
  const brief = isLong ? firstPart(pieces.length > 1 ? nearChanges(pieces) : pieces) : pieces;
  const block = element('p.text', nodesOf(brief));
  const label = `Show all ${counted(text.length, 'character')}`;
  const more = button(label, () => {
    const opens = more.textContent === label;
    block.replaceChildren(...nodesOf(opens ? pieces : brief));
    more.textContent = opens ? 'Show less' : label;
  });
  more.classList.add('link');
  return [
    text && block,
    isLong && more,
    cut > 0 && element('p.quiet', `${counted(cut, 'more character')} cut to fit.`),
  ];
}

/** Two texts, each with the words marked that the other lacks. */
export function comparedBlocks(left, right) {
  const sides = diffTexts(left.text, right.text);
  const shared = lengthOf(sides[0].filter(({ changed }) => !changed));
  const isSpaceOnly = differInSpaceOnly(left.text, right.text);
  const isMarked = isSpaceOnly || shared >= LEAST_SHARED * Math.min(left.text.length, right.text.length);
  return [left, right].map((text, side) => [
    ...textBlock(text, isMarked ? sides[side] : undefined),
    isSpaceOnly && element('p.quiet', 'Only white space differs.'),
  ]);
}
