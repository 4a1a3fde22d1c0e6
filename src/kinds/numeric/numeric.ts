import type { NumericAnswer } from '../../domain/answer.ts';
import { InputError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import type { Outcome, Question, Range } from '../../domain/question.ts';
import { type Distribution, type QuestionKind, show, wrongAnswer } from '../kind.ts';
import { logScores } from '../log-scores.ts';
import { combineLogs, LOG_RULES, meanOfLists, POINTWISE_RULES, pointwise } from '../pools.ts';
import { numericBars } from './bars.ts';
import { crps, discreteCrps, fromMasses, massesOf, meanOfQuantiles, quantile } from './cdf.ts';
import { labelAt, rangeOf, readRange, scaleOf } from './range.ts';
import { readCdf } from './read-cdf.ts';
import { readQuantiles } from './read-quantiles.ts';
import { summariseNumbers } from './summary.ts';
import { readValue } from './values.ts';

/** What Metaculus's baseline gives to each open end. */
const OPEN_END = 0.05;
/** Of a step: a value on its upper edge must not slip into the next through rounding. */
const ROUNDING = 1e-10;

function positionOf(outcome: Outcome, question: Question): number {
  if (outcome === 'below') return -Infinity;
  return outcome === 'above' ? Infinity : scaleOf(rangeOf(question)).position(outcome as number | string);
}

const numericDistribution: Distribution<NumericAnswer> = {
  outcomes(question) {
    const { steps, valueAt } = scaleOf(rangeOf(question));
    const middles = Array<number>(steps)
      .fill(0)
      .map((_, at) => valueAt((at + 0.5) / steps));
    return ['below', ...middles, 'above'];
  },
  indexOf(outcome, question) {
    const { steps } = scaleOf(rangeOf(question));
    const place = positionOf(outcome, question) * steps;
    return place < -ROUNDING ? 0 : Math.min(steps + 1, Math.max(1, Math.ceil(place - ROUNDING)));
  },
  chances: ({ cdf }) => massesOf(cdf),
  evenChances(question) {
    const range = rangeOf(question);
    const { steps } = scaleOf(range);
    const [below, above] = [range.openBelow ? OPEN_END : 0, range.openAbove ? OPEN_END : 0];
    return [below, ...Array<number>(steps).fill((1 - below - above) / steps), above];
  },
  fromChances: (chances) => ({ cdf: fromMasses(chances) }),
};
const { indexOf, evenChances, fromChances } = numericDistribution;

const END_WORDS: Record<string, string> = {
  below: 'below',
  above: 'above',
  below_lower_bound: 'below',
  above_upper_bound: 'above',
};

function readOutcome(value: unknown, question: Question): Outcome {
  const range = rangeOf(question);
  const dates = typeof range.min === 'string';
  const word = String(value).trim().toLowerCase();
  const outcome = Object.hasOwn(END_WORDS, word) ? END_WORDS[word] : readValue(value, dates);
  if (outcome === undefined) {
    const form = dates ? 'an ISO date such as 2026-03-01' : "a plain number in the range's units, such as 1234.5";
    throw new InputError(`the outcome ${show(value)} cannot be read. Write ${form}, or "below" or "above".`);
  }
  const index = indexOf(outcome, question);
  if (evenChances(question)[index] === 0) {
    const fix = `Correct it, or set the range's ${index === 0 ? 'openBelow' : 'openAbove'}.`;
    throw new InputError(`the outcome ${show(outcome)} is outside its range, ${range.min} to ${range.max}. ${fix}`);
  }
  return outcome;
}

function quantileLabel(cdf: number[], level: number, range: Range): string {
  const position = quantile(cdf, level);
  if (Number.isFinite(position)) return labelAt(range, position);
  return position < 0 ? `<${labelAt(range, 0)}` : `>${labelAt(range, 1)}`;
}

export const numeric: QuestionKind<NumericAnswer> = {
  name: 'numeric',
  readFields: ({ range }) => ({ range: readRange(range) }),
  readOutcome,
  readAnswer(returned, question) {
    const { cdf, quantiles } = isRecord(returned) ? returned : ({} as Record<string, unknown>);
    if (cdf !== undefined && cdf !== null) return { cdf: readCdf(cdf, rangeOf(question)) };
    if (quantiles !== undefined) return { cdf: readQuantiles(quantiles, rangeOf(question)) };
    throw wrongAnswer(
      `${show(returned)} to a numeric question`,
      'Return { quantiles: { 0.1: low, 0.5: middle, 0.9: high } }, or { cdf } at even steps over question.range.',
    );
  },
  fits: (answer, question) =>
    typeof answer === 'object' && 'cdf' in answer && answer.cdf.length === scaleOf(rangeOf(question)).steps + 1,

  rules: [...POINTWISE_RULES, ...LOG_RULES, 'quantile-mean'],
  combine(rule, members, question) {
    if (LOG_RULES.includes(rule.name)) return combineLogs(numericDistribution, rule, members, question);
    if (rule.name === 'quantile-mean') return { cdf: meanOfQuantiles(members.map(({ answer }) => answer.cdf)) };
    const cdf = pointwise(rule, members, (answer) => answer.cdf);
    return cdf && { cdf };
  },

  metrics: {
    crps({ cdf }, question) {
      const [scoreAt, placeOf] = rangeOf(question).step ? [discreteCrps(cdf), indexOf] : [crps(cdf), positionOf];
      return (outcome) => scoreAt(placeOf(outcome, question));
    },
    ...logScores(numericDistribution, { baseline: () => 50, peer: 50 }),
  },
  noOpinion: (question) => fromChances(evenChances(question), question),
  noOpinionIs: 'an even spread over the range',
  certainAndWrong(outcome, question) {
    const { steps } = scaleOf(rangeOf(question));
    const allAbove = positionOf(outcome, question) < 0.5;
    return { cdf: Array<number>(steps + 1).fill(allAbove ? 0 : 1) };
  },
  distribution: numericDistribution,
  summarise: (answered) => summariseNumbers(numericDistribution, answered),

  typical: (answers) => ({ cdf: meanOfLists(answers.map(({ cdf }) => cdf)) }),
  describe({ cdf }, question) {
    const [low, middle, high] = [0.1, 0.5, 0.9].map((level) => quantileLabel(cdf, level, rangeOf(question)));
    return `${middle} (80%: ${low} to ${high})`;
  },
  describeOutcome: (outcome) => (outcome === 'below' || outcome === 'above' ? `${outcome} the range` : String(outcome)),
  bars: (question) => numericBars(numericDistribution, question),
};
