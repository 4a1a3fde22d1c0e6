import type { Matches } from '../../queries/find-documents.ts';
import { type Block, finding, paragraph } from '../blocks.ts';
import { counted } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';

export function matchBlocks({ total, matches }: Matches, words: string): Block[] {
  if (total === 0) return [paragraph(`No document holds every word of "${words}".`)];
  const more = total > matches.length ? ` The best ${matches.length} follow; --limit shows more.` : '';
  return [
    paragraph(`${counted(total, 'document')} with "${words}".${more}`),
    ...matches.map(({ question, query, url, title, published, excerpt }): Block => {
      const found = `Question ${question}${query === null ? '' : `, found by "${clip(oneLine(query), 120)}"`}`;
      const text = `${clip(title ?? 'Untitled', 150)} (${published?.slice(0, 10) ?? 'undated'})`;
      return finding('neutral', text, oneLine(url), found, oneLine(excerpt));
    }),
  ];
}
