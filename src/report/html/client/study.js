import { addressWith, NO_QUESTION } from './address.js';
import { byId } from './dom.js';

export const study = JSON.parse(byId('study').textContent);

export function outcomeOf({ kind, outcome }) {
  if (outcome === null) return kind === 'text' ? 'none' : 'open';
  return kind ? outcome : ['no', 'yes'][outcome];
}

/** A score or a difference, turned so that lower is better. */
export const asLoss = (value) => (study.higherIsBetter ? -value : value);

export const toneOf = (difference) => (asLoss(difference) < 0 ? 'good' : asLoss(difference) > 0 ? 'bad' : '');

export const questionsById = new Map(study.questions.map((question) => [question.id, question]));

/** The comparison that the reader has chosen. A configuration that stands alone is its only side. */
export function chosenPair() {
  const index = byId('candidate').selectedIndex;
  return { index, ...(study.pairs[index] ?? { sides: [0], difference: null }) };
}

export function forecastsOf(question, { sides }) {
  return sides.map((side) => {
    const [probability = null, score = null, status = 'not run', ...reasons] = question.forecasts[side] ?? [];
    return {
      config: study.configs[side],
      probability,
      answer: question.answers?.[side] ?? probability,
      score,
      status,
      reasons,
    };
  });
}

export function addressOf(question) {
  return addressWith({ ...NO_QUESTION, candidate: byId('candidate').value, question: question.id });
}

/** From `samefacts view`, which answers a request that it cannot serve with the reason. */
export async function fromServer(path, parameters) {
  const response = await fetch(`/${path}?${new URLSearchParams({ page: study.served, ...parameters })}`).catch(() => {
    throw new Error('samefacts view has stopped. Start it again to read on.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

let packs;

/** Read only when a question is opened, which keeps a large page quick to start. */
export async function evidenceOf(question, { sides }) {
  if (study.served)
    return { ...(await (await fromServer('question', { id: question.id, sides })).json()), hasTexts: true };
  packs ??= JSON.parse(byId('evidence').textContent);
  const place = study.questions.indexOf(question);
  if (!packs[place]) return undefined;
  const bytes = Uint8Array.from(atob(packs[place]), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return { ...JSON.parse(await new Response(json).text()), hasTexts: place < study.full };
}
