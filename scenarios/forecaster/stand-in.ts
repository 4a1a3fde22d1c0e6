import { type Chat, noisyForecast, readDocuments, writeQueries } from 'samefacts/simulation';

// A simulated model that plays the forecaster's three roles. What each stage is worth in this study is planted here:
// agents take rumours at face value and now and then invent a source; debaters add no facts and tend to cave; the
// supervisor searches again and discounts rumours.

const INVENTS_A_SOURCE = 0.05;
const CAVES = 0.5;

const held = (probability: number): number => Math.min(99, Math.max(1, Math.round(probability * 100))) / 100;
const repliesOf = ({ messages }: Chat): string[] =>
  messages.filter(({ role }) => role === 'assistant').map(({ content }) => content);
const urlsIn = (text: string): string[] => [...new Set(text.match(/https:[^"]+/g))];
const quote = (claims: { sentence: string }[]): string => claims.map(({ sentence }) => `${sentence}.`).join(' ');

function research(chat: Chat): object {
  const turn = repliesOf(chat).length;
  const { claims } = readDocuments(chat.conversation);
  if (turn === 0 || (turn === 1 && claims.length > 0)) return { action: 'search', query: writeQueries(chat)[turn] };
  // The stand-in minds its sources when told to, so it is shown the prompt without the forecaster's fixed rules.
  const [instructions = ''] = chat.instructions.split('\n\n');
  const invented = chat.chance.uniform() < INVENTS_A_SOURCE ? ['https://archive.invalid/report'] : [];
  return {
    action: 'forecast',
    probability: noisyForecast({ ...chat, instructions }),
    rationale: quote(claims.slice(0, 3)) || 'I found nothing, so this is a guess.',
    sources: [...urlsIn(chat.conversation).slice(0, 3), ...invented],
  };
}

function debate(chat: Chat, favourable: boolean): object {
  const brief = chat.messages[1]?.content ?? '';
  const claims = readDocuments(brief).claims.filter((claim) => claim.favourable === favourable);
  const evidence = claims.slice(0, 1).map(({ sentence }) => sentence);
  const [own, opponent] = [repliesOf(chat).at(-1), chat.messages.at(-1)?.content].map((text) =>
    Number(/"probability":([\d.]+)/.exec(text ?? '')?.[1]),
  );
  const opening =
    Number(/so far: ([\d.]+)/.exec(brief)?.[1]) + (favourable ? 0.15 : -0.15) + 0.05 * chat.chance.normal();
  const later = own + (chat.chance.uniform() < CAVES ? 0.9 * (opponent - own) : 0);
  const probability = held(Number.isNaN(own) ? opening : later);
  return { argument: evidence[0] ?? 'The panel may be wrong.', evidence, probability };
}

function supervise(chat: Chat): object {
  if (repliesOf(chat).length === 0) {
    return { disagreements: ['The members read different reports.'], queries: writeQueries(chat).slice(1) };
  }
  const instructions = 'Discount rumours.';
  const { claims, logOdds } = readDocuments(chat.conversation, instructions);
  const strength = Math.abs(logOdds);
  return {
    probability: noisyForecast({ ...chat, instructions }),
    confidence: strength > 1.5 ? 'high' : strength > 0.5 ? 'medium' : 'low',
    rationale: quote(claims.filter(({ source }) => source !== 'rumour').slice(-3)) || 'I found only rumours.',
  };
}

export function standIn(chat: Chat): string {
  const side = /You argue (for|against)/.exec(chat.instructions)?.[1];
  if (side) return JSON.stringify(debate(chat, side === 'for'));
  return JSON.stringify(chat.instructions.includes('"action"') ? research(chat) : supervise(chat));
}
