import { isRecord } from '../../domain/json.ts';
import type { Range } from '../../domain/question.ts';
import { clamp } from '../../scoring/log-odds.ts';
import { show, wrongAnswer } from '../kind.ts';
import { onGrid } from './cdf.ts';
import { scaleOf } from './range.ts';
import { readValue } from './values.ts';

interface Knot {
  level: number;
  value: number | string;
  position: number;
}

const EXAMPLE = '{ 0.1: low, 0.5: middle, 0.9: high }';
/** A value on a logarithmic range's zero point is infinitely far out. */
const FURTHEST = 1000;
const ROUNDING = 1e-12;

function readKnot([key, given]: [string, unknown], range: Range): Knot {
  const level = Number(key);
  if (key.trim() === '' || !(level >= 0 && level <= 1))
    throw wrongAnswer(`a quantile for ${JSON.stringify(key)}`, `Give levels from 0 to 1, as in ${EXAMPLE}.`);
  const dates = typeof range.min === 'string';
  const value = readValue(given, dates);
  if (value === undefined)
    throw wrongAnswer(`${show(given)} as the ${key} quantile`, `Make it ${dates ? 'an ISO date' : 'a number'}.`);
  const position = clamp(scaleOf(range).position(value), -FURTHEST, FURTHEST);
  if ((position < -ROUNDING && !range.openBelow) || (position > 1 + ROUNDING && !range.openAbove)) {
    const fix = `Keep it from ${range.min} to ${range.max}, or open that end of the range.`;
    throw wrongAnswer(`${value} as the ${key} quantile, which is past a closed end`, fix);
  }
  return { level, value, position };
}

function readKnots(given: unknown, range: Range): Knot[] {
  const entries = isRecord(given) ? Object.entries(given) : [];
  const knots = entries.map((entry) => readKnot(entry, range)).sort((a, b) => a.level - b.level);
  if (new Set(knots.map(({ level }) => level)).size < 2)
    throw wrongAnswer(`the quantiles ${show(given)}`, `Give two or more, as in ${EXAMPLE}.`);
  for (const [at, knot] of knots.entries()) {
    const before = knots[at - 1];
    if (!before || before.position <= knot.position) continue;
    const fault = `quantiles that fall, from ${before.value} at ${before.level} to ${knot.value} at ${knot.level}`;
    throw wrongAnswer(fault, 'Give higher values at higher levels.');
  }
  return knots;
}

/**
 * The chance of lying more than `distance` beyond the outermost quantile. It falls with the square of the distance, so
 * that no outcome is ruled out by our guess at a tail. `room` is how far it is to a closed end.
 */
function tail(mass: number, density: number, distance: number, room: number): number {
  if (mass === 0 || distance >= room) return 0;
  const beyond = (far: number): number => 1 / (1 + (density * far) / (2 * mass)) ** 2;
  return (mass * (beyond(distance) - beyond(room))) / (1 - beyond(room));
}

/** A CDF that passes through the quantiles, in straight lines between them. */
export function readQuantiles(given: unknown, range: Range): number[] {
  const knots = readKnots(given, range);
  const [first, last] = [knots[0], knots.at(-1)] as [Knot, Knot];
  const { steps } = scaleOf(range);
  const density = (last.level - first.level) / Math.max(last.position - first.position, 1 / steps);
  const roomBelow = range.openBelow ? Infinity : first.position;
  const roomAbove = range.openAbove ? Infinity : 1 - last.position;
  const cdf = onGrid(steps, (position) => {
    // A step includes its upper edge, but min itself belongs to the first step.
    const next = knots.findIndex((knot) => knot.position > position + (position === 0 ? -ROUNDING : ROUNDING));
    if (next === 0) return tail(first.level, density, Math.max(0, first.position - position), roomBelow);
    if (next < 0) return 1 - tail(1 - last.level, density, Math.max(0, position - last.position), roomAbove);
    const [from, to] = [knots[next - 1], knots[next]] as [Knot, Knot];
    const share = clamp((position - from.position) / (to.position - from.position), 0, 1);
    return from.level + share * (to.level - from.level);
  });
  let highest = 0;
  return cdf.map((chance) => (highest = Math.max(highest, chance)));
}
