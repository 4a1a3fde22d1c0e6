import { sigmoid } from '../scoring/log-odds.ts';
import { ENDINGS, SOURCES, type SourceKind, TOPICS } from './lexicon.ts';

/** What one simulated article asserts. */
export interface Claim {
  sentence: string;
  source: SourceKind;
  /** Whether it points to the venture opening on time. */
  favourable: boolean;
  /** It reports the outcome itself: a leak. */
  decisive: boolean;
}

export interface Reading {
  claims: Claim[];
  /** What the claims add up to, before any noise; 0.5 when there are none. */
  probability: number;
  logOdds: number;
}

const KIND_BY_ATTRIBUTION = new Map(
  Object.entries(SOURCES).flatMap(([kind, { attributions }]) =>
    attributions.map((words) => [words, kind as SourceKind]),
  ),
);
const GOOD = [...TOPICS.flatMap(({ good }) => good), ENDINGS.good];
const BAD = [...TOPICS.flatMap(({ bad }) => bad), ENDINGS.bad];
const CLAIM = new RegExp(
  `(${[...KIND_BY_ATTRIBUTION.keys()].join('|')}) that the [\\w ]{1,40}? (${[...GOOD, ...BAD].join('|')}) \\(item \\d+\\)`,
  'g',
);
const ASKS_FOR_CARE = /reliab|credib|trust|rumou?r|official|sceptic|skeptic/i;

/** Log-odds that each claim is worth to a reader who takes all at face value, and to one who minds the source. */
const CREDULOUS: Record<SourceKind, number> = { official: 0.25, press: 0.25, rumour: 0.25 };
const DISCERNING: Record<SourceKind, number> = { official: 0.6, press: 0.25, rumour: 0 };
const DECISIVE = 3;

/**
 * Reads the simulated articles quoted anywhere in `text`, each once. Rumours count as much as audits unless
 * `instructions` speak of reliability, credibility, trust, rumours, official sources or scepticism.
 */
export function readDocuments(text: string, instructions = ''): Reading {
  const found = new Map([...text.matchAll(CLAIM)].map((match) => [match[0], match]));
  const claims = [...found.values()].map(([sentence, attribution = '', claim = '']) => ({
    sentence,
    source: KIND_BY_ATTRIBUTION.get(attribution) ?? 'rumour',
    favourable: GOOD.includes(claim),
    decisive: claim === ENDINGS.good || claim === ENDINGS.bad,
  }));
  const weights = ASKS_FOR_CARE.test(instructions) ? DISCERNING : CREDULOUS;
  const logOdds = claims.reduce(
    (sum, { source, favourable, decisive }) => sum + (favourable ? 1 : -1) * (decisive ? DECISIVE : weights[source]),
    0,
  );
  return { claims, logOdds, probability: sigmoid(logOdds) };
}
