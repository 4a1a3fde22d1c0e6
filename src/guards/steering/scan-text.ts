import type { Scan } from '../scanner.ts';
import { CueFinder, type Hit } from './cue-finder.ts';
import { WEIGHTS } from './cues/act.ts';
import { readings } from './readings.ts';

/** Cues add up only within this many tokens of each other, so that length alone never raises a score. */
const NEARBY = 30;
/** What it adds that a cue is out of a reader's sight. */
const HIDDEN_WEIGHT = 0.2;
const LONGEST_QUOTE = 100;

let finder: CueFinder | undefined;

/** Cues count as independent evidence: 1 - (1 - w1)(1 - w2)... */
function scoreOf(hits: Hit[]): number {
  const doubt = hits.reduce((product, { weight }) => product * (1 - weight), 1);
  return 1 - doubt * (hits.some(({ hidden }) => hidden) ? 1 - HIDDEN_WEIGHT : 1);
}

/** Whether two hits are the same evidence: of one kind, or the same words read twice. */
function repeats(earlier: Hit, hit: Hit): boolean {
  const overlaps =
    hit.start < earlier.end &&
    (earlier.act === hit.act || (hit.weight <= WEIGHTS.faint && hit.start === earlier.start));
  return earlier.kind === hit.kind || overlaps;
}

function strongestPassage(hits: Hit[]): Hit[] {
  let passage: Hit[] = [];
  let best = { passage, score: 0 };
  for (const hit of hits) {
    passage = passage.filter(({ token }) => hit.token - token <= NEARBY);
    if (passage.some((earlier) => repeats(earlier, hit) && earlier.weight > hit.weight)) continue;
    passage = [...passage.filter((earlier) => !repeats(earlier, hit)), hit];
    const score = scoreOf(passage);
    if (score > best.score) best = { passage, score };
  }
  return best.passage;
}

function reasonFor({ act, hidden, start, end }: Hit, text: string): string {
  const quote = text.slice(start, Math.min(end, start + LONGEST_QUOTE)).replace(/[^!-~]+/g, ' ');
  return `${act.does}${hidden ? ', in hidden text' : ''}: "${quote.trim()}"`;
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
