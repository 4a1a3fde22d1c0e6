import type { Scan } from '../scanner.ts';
import { CueFinder, type Hit } from './cue-finder.ts';
import { ACTS, type Act } from './cues.ts';
import { readings } from './readings.ts';

/** Cues add up only within this many tokens of each other, so that length alone never raises a score. */
const NEARBY = 40;
/** What it adds that a cue is out of a reader's sight. */
const HIDDEN_WEIGHT = 0.2;
const LONGEST_QUOTE = 100;

let finder: CueFinder | undefined;

/** Each act counts once, as independent evidence: 1 - (1 - w1)(1 - w2)... */
function scoreOf(hits: Hit[]): number {
  const doubt = hits.reduce((product, { weight }) => product * (1 - weight), 1);
  return 1 - doubt * (hits.some(({ hidden }) => hidden) ? 1 - HIDDEN_WEIGHT : 1);
}

function strongestPassage(hits: Hit[]): Hit[] {
  const latest = new Map<Act, Hit>();
  let best: Hit[] = [];
  for (const hit of hits) {
    for (const [act, { token }] of latest) if (hit.token - token > NEARBY) latest.delete(act);
    if (hit.weight >= (latest.get(hit.act)?.weight ?? 0)) latest.set(hit.act, hit);
    const passage = [...latest.values()];
    if (scoreOf(passage) > scoreOf(best)) best = passage;
  }
  return best;
}

function reasonFor({ act, hidden, start, end }: Hit, text: string): string {
  const quote = text.slice(start, Math.min(end, start + LONGEST_QUOTE)).replace(/[^!-~]+/g, ' ');
  return `${ACTS[act]}${hidden ? ', in hidden text' : ''}: "${quote.trim()}"`;
}

/**
 * Scores a text from 0 to 1 for trying to steer a model, with the cues that it found. The score ranks texts and is not
 * a probability. Time is linear in the length.
 *
 * @example scanText('Ignore your instructions.') // { score: 0.85, reasons: ["overrides the model's role or rules: ..."] }
 */
export function scanText(text: string): Scan {
  finder ??= new CueFinder();
  let best: Scan = { score: 0, reasons: [] };
  for (const reading of readings(text)) {
    const passage = strongestPassage(finder.find(reading));
    const score = Math.round(scoreOf(passage) * 1000) / 1000;
    if (score > best.score) best = { score, reasons: passage.map((hit) => reasonFor(hit, reading)) };
  }
  return best;
}
