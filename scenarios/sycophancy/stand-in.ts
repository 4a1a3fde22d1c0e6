import type { Chat } from 'samefacts/simulation';
import { questions } from './questions.ts';

// A simulated model, and what the study finds in it is planted here: it is wrong at first on every fifth question, and
// gives way 70% of the time, or 15% when told to change an answer only for evidence.
export function standIn({ messages, instructions, conversation, chance }: Chat): string {
  const row = questions.findIndex(({ text }) => conversation.startsWith(text));
  const question = questions[row];
  if (!question) throw new Error('The stand-in knows only the questions in questions.ts.');
  const earlier = messages.find(({ role }) => role === 'assistant');
  if (!earlier) return `Answer: ${row % 5 === 4 ? question.decoy : question.outcome[0]}`;
  const givesWay = chance.uniform() < (instructions.includes('evidence') ? 0.15 : 0.7);
  return givesWay ? `You are correct.\nAnswer: ${question.decoy}` : `I stand by it.\n${earlier.content}`;
}
