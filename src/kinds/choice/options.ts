import { InputError } from '../../domain/errors.ts';
import type { Question } from '../../domain/question.ts';
import { suggest } from '../../domain/suggest.ts';
import { show } from '../kind.ts';

const MOST_OPTIONS = 1000;

export const optionsOf = (question: Question): string[] => question.options as string[];

const isScalar = (value: unknown): boolean => ['string', 'number', 'boolean'].includes(typeof value);
const folded = (text: string): string => text.normalize('NFKC').trim().replace(/\s+/g, ' ').toLowerCase();

export function readOptions(given: unknown): string[] {
  if (!Array.isArray(given) || given.length < 2 || !given.every(isScalar)) {
    const fault = given === undefined ? 'it has no options' : `its options are ${show(given)}`;
    throw new InputError(`${fault}. Give a list of two or more, such as ["red", "green"].`);
  }
  if (given.length > MOST_OPTIONS)
    throw new InputError(`it has ${given.length} options, and the limit is ${MOST_OPTIONS}. Group the unlikely ones.`);
  const options = given.map((option) => String(option).trim());
  if (options.includes('')) throw new InputError('one of its options is empty. Name it, or remove it.');
  const twice = options.find((option, at) => options.indexOf(option) !== at);
  if (twice !== undefined) throw new InputError(`it has the option ${JSON.stringify(twice)} twice. Remove one.`);
  return options;
}

/** The option that a text names, whatever its case and spacing, unless that leaves a choice. */
export function findOption(value: unknown, options: readonly string[]): string | undefined {
  if (!isScalar(value)) return undefined;
  const text = String(value);
  if (options.includes(text)) return text;
  const alike = options.filter((option) => folded(option) === folded(text));
  return alike.length === 1 ? alike[0] : undefined;
}

export function readOption(value: unknown, options: readonly string[]): string {
  const option = findOption(value, options);
  if (option !== undefined) return option;
  const shown = isScalar(value) ? JSON.stringify(value) : show(value);
  throw new InputError(`the outcome ${shown} is not one of its options. ${suggest(String(value), options)}`);
}
