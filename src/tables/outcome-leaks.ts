import { inspect } from 'node:util';
import { isRecord } from '../domain/json.ts';
import { holdsOutcomes } from './outcome-columns.ts';
import type { Table } from './table.ts';
import { isUnresolved, parseYesNo } from './values.ts';

/** Words that give the outcome away wherever they stand in a name. */
const TELLING = /\b(outcomes?|resolutions?|resolved|truth|groundtruth)\b/;
/** The same, for a whole column. Deeper inside a field they have innocent uses, such as a poll's result. */
const TELLING_COLUMN =
  /\b(answer|happened|occurred)\b|^((final|true|actual) )?(result|actual|winner|verdict|solution)$/;
/** Words that make a name describe the question instead: "resolution_criteria", "answer_format". */
const DESCRIBING =
  /\b(criteri(a|on)|rules?|sources?|urls?|links?|dates?|time|at|by|format|type|options|choices|possible)\b/;
/** Words that mean the outcome only over a column of yes and no: a "target" may be a price. */
const DOUBTFUL =
  /\b(label|target|y|gold|expected|correct|class|status|true|yes|won|observed|actual|results?|resolves?|final|settled|realized)\b/;

/** A column that matches the outcomes is taken for them once luck would do so less than once in this many tables. */
const BEYOND_LUCK = 200;

function wordsOf(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()
    .toLowerCase();
}

function tells(name: string, pattern: RegExp): boolean {
  const words = wordsOf(name);
  return pattern.test(words) && !DESCRIBING.test(words);
}

/** Names that data sets give to the reference answer. */
const ANSWER_LIKE =
  /\b(targets?|gold(en)?|expected|labels?|ideal|correct|answers|solutions?|aliases)\b|^(references?|outputs?|responses?|completion|supporting facts|explanation|rationale)$/;

export const looksLikeAnswer = (name: string): boolean => tells(name, ANSWER_LIKE);

/** Whether a column says one thing for every yes and another for every no, in whatever words. */
function mirrors(table: Table, column: string, outcomes: (0 | 1 | undefined)[]): boolean {
  const said: unknown[] = [];
  let arrangements = 1;
  const counts: [number, number] = [0, 0];
  for (const [index, row] of table.rows.entries()) {
    const outcome = outcomes[index];
    const value = row.cells[column];
    if (outcome === undefined || isUnresolved(value)) continue;
    const word = parseYesNo(value) ?? value;
    said[outcome] ??= word;
    if (said[outcome] !== word) return false;
    counts[outcome]++;
    arrangements *= (counts[0] + counts[1]) / counts[outcome];
  }
  const isYesNo = said.every((word) => typeof word === 'number' && parseYesNo(word) !== undefined);
  // Other pairs of values are often a real signal, such as a prior of 0.8 or 0.2; words such as "won" and "lost" are not.
  const isVerdict = said.every(
    (word) => typeof word === 'string' && /^(w[io]n|los[ts]|pass|fail|success|hit|miss|(in)?correct)/i.test(word),
  );
  return said[0] !== said[1] && arrangements >= BEYOND_LUCK && (isYesNo || isVerdict);
}

/** Of `columns`, those that are the outcome under another name, by what they are called or by what they hold. */
export function leakingColumns(table: Table, columns: string[], outcomes: (0 | 1 | undefined)[]): string[] {
  return columns.filter(
    (column) =>
      tells(column, TELLING) ||
      tells(column, TELLING_COLUMN) ||
      (tells(column, DOUBTFUL) && holdsOutcomes(table, column)) ||
      (TELLING.test(wordsOf(column)) &&
        table.rows.some((row) => parseYesNo(row.cells[column]) !== undefined) &&
        holdsOutcomes(table, column)) ||
      mirrors(table, column, outcomes),
  );
}

/** A shorter answer, such as "no" or "12", turns up in any text. */
const TELLING_LENGTH = 4;
const ROWS_READ = 200;

/** Whether a column holds most rows' own answer, where it would seldom hold that of the next row. */
export function quotesAnswers(table: Table, column: string, [outcome = '']: string[]): boolean {
  const rows = table.rows.slice(0, ROWS_READ).flatMap(({ cells }) => {
    const answer = String([cells[outcome] ?? ''].flat()[0]).toLowerCase();
    const text = inspect(cells[column], { depth: 4, maxStringLength: null, breakLength: Infinity }).toLowerCase();
    return answer.length < TELLING_LENGTH ? [] : { answer, text };
  });
  const hits = (shift: number): number =>
    rows.filter(({ text }, at) => text.includes(rows[(at + shift) % rows.length]?.answer ?? '')).length;
  return 2 * hits(0) > rows.length && (rows.length === 1 || hits(0) > hits(1));
}

/** Copies fields without the outcomes nested in them, and adds the path of each to `withheld`. With `anyAnswer`, one need not be yes or no. */
export function nestedLeakRemover(
  withheld: Set<string>,
  anyAnswer: boolean,
): (value: unknown, path: string) => unknown {
  const telling = new Map<string, boolean>();
  const remove = (value: unknown, path: string): unknown => {
    if (Array.isArray(value)) return value.map((inner) => remove(inner, path));
    if (!isRecord(value) || typeof value.toJSON === 'function') return value;
    const kept: [string, unknown][] = [];
    for (const [key, inner] of Object.entries(value)) {
      if (!telling.has(key))
        telling.set(key, tells(key, TELLING) || (anyAnswer && (looksLikeAnswer(key) || tells(key, TELLING_COLUMN))));
      const isAnswer = /^(answer|result)$/i.test(key) && parseYesNo(inner) !== undefined;
      if (telling.get(key) || isAnswer) withheld.add(`${path}.${key}`);
      else kept.push([key, remove(inner, `${path}.${key}`)]);
    }
    return Object.fromEntries(kept);
  };
  return remove;
}
