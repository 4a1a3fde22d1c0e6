import type { Document } from '../../domain/provider.ts';
import { NONE } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';

export interface View {
  /** The recording, as the user typed it. */
  path: string;
  /** Shorten nothing. */
  full: boolean;
}

export function shortener({ full }: View, length: number): (text: string) => string {
  return (text) => (full ? text : clip(oneLine(text), length));
}

export function quotedQuery(query: string | null, view: View): string {
  return query ? `"${shortener(view, 200)(query)}"` : 'with no query';
}

export function minute(iso: string | null | undefined): string {
  return iso ? iso.slice(0, 16).replace('T', ' ') : NONE;
}

/** A document as one item of a list: its title and address, and with `full` its text. */
export function documentItem({ url, title, published, text, page }: Document, view: View): string {
  const short = shortener(view, 150);
  const heading = `${short(oneLine(title ?? '') || text || 'Untitled')} (${published?.slice(0, 10) ?? 'undated'})`;
  return [heading, oneLine(url), ...(view.full ? [title && text, page !== text && page] : [])]
    .filter(Boolean)
    .join('\n');
}
