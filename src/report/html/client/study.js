import { byId } from './dom.js';

export const study = JSON.parse(byId('study').textContent);

export const OUTCOMES = { 0: 'no', 1: 'yes', null: 'open' };

/** The comparison that the reader has chosen. A configuration that stands alone is its only side. */
export function chosenPair() {
  const index = Number(byId('candidate').value);
  return { index, ...(study.pairs[index] ?? { sides: [0], difference: null }) };
}

export function forecastsOf(question, { sides }) {
  return sides.map((side) => {
    const [probability = null, loss = null, status = 'not run'] = question.forecasts[side] ?? [];
    return { config: study.configs[side], probability, loss, status };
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
