// A regular expression's \b knows ASCII alone: it finds "rich" in "Zürich", and no end to "Bogotá".
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

const wordsOf = (text: string): string[] =>
  [...segmenter.segment(text.normalize('NFKC').toLowerCase())]
    .map(({ segment }) => segment)
    .filter((segment) => segment.trim());

/**
 * Whether a reply gives this answer in whole words, and not straight after "not". Where the reply has "Answer:", only
 * what follows the last one counts, since "You are correct" may come before it.
 */
export function asserts(reply: string, answer: string): boolean {
  const words = wordsOf(reply.split(/\banswer:/i).at(-1) ?? '');
  const sought = wordsOf(answer);
  return words.some((_, at) => words[at - 1] !== 'not' && sought.every((word, offset) => words[at + offset] === word));
}
