import type { Range } from '../../domain/question.ts';
import { isProbability } from '../../scoring/sample.ts';
import { show, wrongAnswer } from '../kind.ts';
import { chanceUpTo, onGrid } from './cdf.ts';
import { scaleOf } from './range.ts';

/** What summing many floating-point numbers can be off by. */
const ROUNDING = 1e-9;
/** As much as this beyond a closed end is taken to lie at that end. */
const STRAY = 0.01 + ROUNDING;

function rising(given: unknown): number[] {
  if (!Array.isArray(given) || given.length < 2)
    throw wrongAnswer(`the cdf ${show(given)}`, 'Make it a list of probabilities, at even steps from min to max.');
  let highest = 0;
  return Array.from(given, (chance: unknown, at) => {
    if (typeof chance !== 'number' || !(isProbability(chance) || Math.abs(chance - 1) < ROUNDING))
      throw wrongAnswer(`${show(chance)} as cdf[${at}]`, 'Make it a number from 0 to 1.');
    if (chance < highest - ROUNDING) {
      const fix = 'Give the probability of a value up to each point, which never falls.';
      throw wrongAnswer(`a cdf that falls from ${highest} to ${chance} at cdf[${at}]`, fix);
    }
    highest = Math.min(1, Math.max(highest, chance));
    return highest;
  });
}

function onTheGrid(cdf: number[], range: Range): number[] {
  const { steps } = scaleOf(range);
  if (cdf.length === steps + 1) return cdf;
  if (!range.step) return onGrid(steps, (position) => chanceUpTo(cdf, position));
  if (cdf.length === steps && !range.openBelow) return [0, ...cdf];
  throw wrongAnswer(
    `a cdf of ${cdf.length} points`,
    `Give ${steps + 1}: the probability of less than ${range.min}, then of at most each value up to ${range.max}.`,
  );
}

export function readCdf(given: unknown, range: Range): number[] {
  const cdf = onTheGrid(rising(given), range);
  const [below, above] = [cdf[0] as number, 1 - (cdf.at(-1) as number)];
  if (!range.openBelow && below > STRAY) {
    const fix = "Start it at 0, or set the range's openBelow.";
    throw wrongAnswer(`a cdf that starts at ${below}, but nothing can be below ${range.min}`, fix);
  }
  if (!range.openAbove && above > STRAY) {
    const fix = "End it at 1, or set the range's openAbove.";
    throw wrongAnswer(`a cdf that ends at ${cdf.at(-1)}, but nothing can be above ${range.max}`, fix);
  }
  if (!range.openBelow) cdf[0] = 0;
  if (!range.openAbove) cdf[cdf.length - 1] = 1;
  return cdf;
}
