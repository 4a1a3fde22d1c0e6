import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import type { Document } from '../domain/provider.ts';
import { termsOf } from '../evidence/ranking/terms.ts';
import type { Recording } from '../store/recording.ts';
import { evidenceOf } from './recorded-searches.ts';

export interface Match extends Pick<Document, 'url' | 'title' | 'published'> {
  question: string;
  /** The query that found it best; null for a fetched page, or a search with no query. */
  query: string | null;
  excerpt: string;
  score: number;
}

export interface Matches {
  /** Matching documents, each counted once for a question. */
  total: number;
  matches: Match[];
}

const EXCERPT = { before: 60, length: 240 };
const PHRASE_BONUS = 100;

/** 0 unless every word is there. Repeats count for less and less, and the words in their order count most. */
function scoreOf(terms: string[], wanted: string[]): number {
  const counts = wanted.map((word) => terms.reduce((count, term) => count + Number(term === word), 0));
  if (counts.includes(0)) return 0;
  const inOrder = ` ${terms.join(' ')} `.includes(` ${wanted.join(' ')} `);
  return counts.reduce((score, count) => score + count / (count + 1), inOrder ? PHRASE_BONUS : 0);
}

function excerptOf(text: string, words: string, wanted: string[]): string {
  const lower = text.toLowerCase();
  const found = [words.toLowerCase(), ...wanted].map((word) => lower.indexOf(word)).find((place) => place >= 0) ?? 0;
  const start = found > EXCERPT.before ? Math.min(found, text.indexOf(' ', found - EXCERPT.before) + 1 || found) : 0;
  const end = start + EXCERPT.length;
  // A slice would keep the whole text alive.
  return Buffer.from(`${start > 0 ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`).toString();
}

/** Documents that hold every one of `words`, best first. It reads the recording once, and keeps no index. */
export function findDocuments(
  recording: Recording,
  words: string,
  { question, limit }: { question?: string; limit: number },
): Matches {
  const wanted = termsOf(words);
  if (wanted.length === 0)
    throw new InputError(`--search: "${words}" has no letters or digits. Give a word to look for.`);
  const matched = new Set<string>();
  let best: Match[] = [];
  for (const exchange of evidenceOf(recording, question)) {
    for (const { url, title, text, page = '', published } of recording.documents.of(exchange)) {
      const body = `${text}\n${page}`.trim();
      const score = scoreOf(termsOf(`${title ?? ''}\n${body}\n${url}`), wanted);
      if (score === 0) continue;
      matched.add(sha256(`${exchange.question}\n${url}`));
      const same = best.find((match) => match.url === url && match.question === exchange.question);
      if (score <= ((same ?? best[limit - 1])?.score ?? 0)) continue;
      const match = {
        question: exchange.question,
        query: exchange.query || null,
        url,
        title,
        published,
        score,
        excerpt: excerptOf(body, words, wanted),
      };
      best = [...best.filter((other) => other !== same), match].sort((a, b) => b.score - a.score).slice(0, limit);
    }
  }
  return { total: matched.size, matches: best };
}
