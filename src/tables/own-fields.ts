import { leakingColumns, looksLikeAnswer, nestedLeakRemover, quotesAnswers } from './outcome-leaks.ts';
import { namedColumn, withoutPath } from './selection.ts';
import { type Row, shown, type Table } from './table.ts';

/** A table's column of one of these names, where `columns` gave the name to another, must not take its place. */
const RESERVED = ['id', 'text', 'asOf', 'resolvesAt', 'cluster', 'outcome', '__proto__'];

interface Known {
  /** The columns that are read under our names. */
  ours: string[];
  outcomeColumn: string[];
  outcomes: (0 | 1 | undefined)[];
  isBinary: boolean;
  /** The user's own choice, which no guess overrules. */
  fields: string[] | undefined;
}

export interface OwnFields {
  of(row: Row): Record<string, unknown>;
  /** Call it once every row has been read. */
  warnings(): string[];
}

const listed = (names: Iterable<string>): string => [...names].slice(0, 12).map(shown).join(', ');

const isRounded = (value: unknown): boolean => Number.isInteger(value) && !Number.isSafeInteger(value);

/** What a pipeline gets of each row, beside the columns that we read. */
export function ownFields(table: Table, { ours, outcomeColumn, outcomes, isBinary, fields }: Known): OwnFields {
  const chosen = fields?.flatMap((name) => namedColumn(table, name, 'fields'));
  // "group" is an everyday word, so the pipeline may well expect it under that name too.
  const unread = table.columns.filter((name) => !ours.includes(name) || name === 'group');
  const others = (chosen ?? unread).filter((name) => !outcomeColumn.includes(name));
  const withheld = new Set<string>(others.filter((name) => name === 'outcome'));
  if (!chosen) for (const name of leakingColumns(table, others, outcomes)) withheld.add(name);
  // Yes-or-no questions were released with such columns passed on, and their pipelines may use them.
  if (!chosen && !isBinary) for (const name of others.filter(looksLikeAnswer)) withheld.add(name);
  const visible = new Set(others.filter((name) => !withheld.has(name) && !RESERVED.includes(name)));
  const doubtful = chosen
    ? []
    : [...visible].filter((name) => looksLikeAnswer(name) || (!isBinary && quotesAnswers(table, name, outcomeColumn)));
  const rounded = new Set<string>();
  const withoutLeaks = nestedLeakRemover(withheld, !isBinary);
  const [path = ''] = outcomeColumn;
  const withoutOutcome = (value: unknown, name: string): unknown =>
    path.startsWith(`${name}.`) ? withoutPath(value, path.slice(name.length + 1).split('.')) : value;

  return {
    of(row) {
      const own: Record<string, unknown> = {};
      for (const [name, value] of Object.entries(row.cells)) {
        if (!visible.has(name)) continue;
        own[name] = withoutLeaks(withoutOutcome(value, name), name);
        if ([value].flat().some(isRounded)) rounded.add(name);
      }
      return own;
    },
    warnings() {
      const scoring =
        outcomeColumn.length > 0 ? '' : ` To score against a column, name it "outcome", or give it as columns.outcome.`;
      const warnings = [
        withheld.size > 0 && `kept from the pipeline, as it may give the outcome away: ${listed(withheld)}.${scoring}`,
        rounded.size > 0 &&
          `given to the pipeline rounded, as a number keeps about 16 digits: ${listed(rounded)}. Put a long id in quotes.`,
        doubtful.length > 0 &&
          `given to the pipeline, although it may hold the answer: ${listed(doubtful)}. Choose what it gets with questions: { file, fields }.`,
      ];
      return warnings.flatMap((warning) => (warning ? `${table.name}: ${warning}` : []));
    },
  };
}
