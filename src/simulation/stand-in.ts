import { clamp, sigmoid } from '../scoring/log-odds.ts';
import { type Chance, chanceFor } from './chance.ts';
import { QUERY_ENDINGS, TOPICS } from './lexicon.ts';
import { readDocuments } from './reading.ts';

/** One call of the stand-in model. */
export interface Chat {
  model: string;
  messages: { role: string; content: string }[];
  /** The system and developer messages, joined. */
  instructions: string;
  /** All the other messages, joined. */
  conversation: string;
  temperature: number;
  /** The request's `seed`, or else how often this same request came before. */
  sample: number;
  /** Fixed by the model, the messages and `sample`. */
  chance: Chance;
}

/** What the stand-in model says. */
export type Behaviour = (chat: Chat) => string | Promise<string>;

const SUBJECT = /Will the ([\w ]{1,40}?) open by/;

/**
 * One query for each topic. Their order follows the question and the sample; their wording follows the prompt too, and
 * a prompt that speaks of filings makes them ask for those.
 */
export function writeQueries({ conversation, instructions, sample, chance }: Chat): string[] {
  const aim = /filings/i.test(instructions) ? ['official filings and audit'] : QUERY_ENDINGS;
  const subject = SUBJECT.exec(conversation)?.[1] ?? conversation.slice(0, 80).replace(/\s+/g, ' ');
  return chanceFor(subject, sample)
    .shuffle(TOPICS)
    .map(({ words }) => `${subject} ${chance.pick(words)} ${chance.pick(aim)}`.trim());
}

/** The model's reading of the documents in the conversation, plus noise. A model named "large" has half the noise. */
export function noisyForecast({ model, instructions, conversation, temperature, chance }: Chat): number {
  const noise = (model.includes('large') ? 0.15 : 0.3) * temperature * chance.normal();
  const probability = sigmoid(readDocuments(conversation, instructions).logOdds + noise);
  return clamp(Math.round(probability * 100), 1, 99) / 100;
}

/** Writes two queries, one a line, when the last message asks for "search queries"; else ends on "Probability: 0.62". */
export function standIn(chat: Chat): string {
  if (/search queries/i.test(chat.messages.at(-1)?.content ?? '')) return writeQueries(chat).slice(0, 2).join('\n');
  const { claims } = readDocuments(chat.conversation);
  const favourable = claims.filter((claim) => claim.favourable).length;
  return `Of ${claims.length} reports, ${favourable} are favourable.\nProbability: ${noisyForecast(chat)}`;
}
