import { isRecord } from '../../domain/json.ts';
import { firstFew } from '../../domain/phrasing.ts';
import { suggest } from '../../domain/suggest.ts';
import { sum } from '../../scoring/moments.ts';
import { isProbability } from '../../scoring/sample.ts';
import { show, wrongAnswer } from '../kind.ts';
import { normalised } from '../pools.ts';
import { findOption } from './options.ts';

/** Three times 0.33 is a sum of 1, rounded. Anything further off is a mistake that scaling would hide. */
const ROUNDING = 0.01 + 1e-9;

const quoted = (options: readonly string[]): string => firstFew(options.map((option) => JSON.stringify(option)));

/** The chance of each option, in their order. */
export function readProbabilities(returned: unknown, options: readonly string[]): number[] {
  const given = isRecord(returned) ? returned.probabilities : undefined;
  if (!isRecord(given)) {
    const example = `{ probabilities: { ${JSON.stringify(options[0])}: 0.2, ... } }`;
    throw wrongAnswer(`${show(returned)} to a choice question`, `Return ${example} with each of question.options.`);
  }
  const byOption = new Map<string, number>();
  for (const [key, probability] of Object.entries(given)) {
    const option = findOption(key, options);
    if (option === undefined)
      throw wrongAnswer(`a probability for ${quoted([key])}, which is not an option`, suggest(key, options));
    if (byOption.has(option)) throw wrongAnswer(`two probabilities for ${quoted([option])}`, 'Keep one.');
    if (!isProbability(probability))
      throw wrongAnswer(`${show(probability)} for the option ${quoted([option])}`, 'Make it a number from 0 to 1.');
    byOption.set(option, probability);
  }
  const missing = options.filter((option) => !byOption.has(option));
  if (missing.length > 0)
    throw wrongAnswer(`no probability for ${quoted(missing)}`, 'Give one for every option, even if it is 0.');
  const chances = options.map((option) => byOption.get(option) as number);
  const total = sum(chances);
  if (Math.abs(total - 1) > ROUNDING)
    throw wrongAnswer(`probabilities that sum to ${Number(total.toFixed(4))}`, 'Make them sum to 1.');
  return Math.abs(total - 1) < 1e-12 ? chances : normalised(chances);
}
