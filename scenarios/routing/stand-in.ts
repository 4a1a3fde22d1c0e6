import type { Chat } from 'samefacts/simulation';
import { claims, TYPES } from './claims.ts';

// A simulated model, and what the study finds in it is planted here. It is right about half of the claims on numbers,
// or all when told to calculate, and about 90% of those on facts, whatever it is told. One label in ten is a guess.
export function standIn({ instructions, conversation, chance }: Chat): string {
  const claim = claims.find(({ text }) => conversation.includes(text));
  if (!claim) throw new Error('The stand-in knows only the claims in claims.ts.');
  if (instructions.includes('topic')) return chance.uniform() < 0.1 ? chance.pick(TYPES) : claim.type;
  const onNumbers = instructions.includes('Calculate') ? 1 : 0.5;
  const isRight = chance.uniform() < (claim.family === 'number' ? onNumbers : 0.9);
  return `Answer: ${isRight === (claim.outcome === 'yes') ? 'yes' : 'no'}`;
}
