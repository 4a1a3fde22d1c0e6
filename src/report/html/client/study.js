import { byId } from './dom.js';

export const study = JSON.parse(byId('study').textContent);

export function outcomeOf({ kind, outcome }) {
  if (outcome === null) return kind === 'text' ? 'none' : 'open';
  return kind ? outcome : ['no', 'yes'][outcome];
}

/** A score or a difference, turned so that lower is better. */
export const asLoss = (value) => (study.higherIsBetter ? -value : value);

export const toneOf = (difference) => (asLoss(difference) < 0 ? 'good' : asLoss(difference) > 0 ? 'bad' : '');

/** The comparison that the reader has chosen. A configuration that stands alone is its only side. */
export function chosenPair() {
  const index = Number(byId('candidate').value);
  return { index, ...(study.pairs[index] ?? { sides: [0], difference: null }) };
}

export function forecastsOf(question, { sides }) {
  return sides.map((side) => {
    const [probability = null, score = null, status = 'not run'] = question.forecasts[side] ?? [];
    return { config: study.configs[side], probability, answer: question.answers?.[side] ?? probability, score, status };
  });
}

export function addressOf(question) {
  const candidate = study.configs[chosenPair().sides.at(-1)];
  return `#${new URLSearchParams({ candidate, question: question.id })}`;
}

let packs;

/** Unpacked only when a question is opened, which keeps a large page quick to start. */
export async function evidenceOf(question) {
  packs ??= JSON.parse(byId('evidence').textContent);
  const place = study.questions.indexOf(question);
  if (!packs[place]) return undefined;
  const bytes = Uint8Array.from(atob(packs[place]), (character) => character.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return { ...JSON.parse(await new Response(json).text()), hasTexts: place < study.full };
}
