import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { KIND_NAMES, type KindName, type Question, type ScenarioKind, withKind } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { KINDS } from '../kinds/index.ts';
import { cellOf, findColumn, plainName } from './columns.ts';
import { atRow, structureIn } from './kind-cells.ts';
import { holdsOutcomes, OUTCOME } from './outcome-columns.ts';
import { type Column, type Row, shown, type Table } from './table.ts';
import { parseNumber, parseYesNo } from './values.ts';

const COLUMNS = {
  kind: { names: ['kind'] },
  options: { names: ['options', 'choices'] },
  range: { names: ['range'] },
} satisfies Record<string, Column>;

/** In a flat table, each part of a range may have a column of its own. */
const RANGE_PARTS = ['min', 'max', 'openBelow', 'openAbove', 'zeroPoint', 'step'] as const;

/** By plain name, with Metaculus's words. */
const OTHER_NAMES = new Map<string, KindName>([
  ...KIND_NAMES.map((name): [string, KindName] => [name, name]),
  ['yesno', 'binary'],
  ['multiplechoice', 'choice'],
  ['discrete', 'numeric'],
  ['date', 'numeric'],
]);

const kindNamed = (value: unknown): KindName | undefined => OTHER_NAMES.get(plainName(String(value)));
const has = (table: Table, column: Column): boolean => findColumn(table, column).length > 0;

/** For a table that no scenario stands behind. */
export function kindOfTable(table: Table): ScenarioKind {
  const kinds = findColumn(table, COLUMNS.kind);
  if (table.rows.some((row) => kindNamed(cellOf(table, row, kinds)))) return 'mixed';
  if (has(table, COLUMNS.options)) return 'choice';
  if (has(table, COLUMNS.range) || (has(table, { names: ['min'] }) && has(table, { names: ['max'] }))) return 'numeric';
  const [outcome] = findColumn(table, OUTCOME);
  if (outcome === undefined || holdsOutcomes(table, outcome)) return 'binary';
  table.warnings.push(`${table.name}: its outcomes are not yes or no, so its questions are read as text.`);
  return 'text';
}

function kindIn(value: unknown, kind: Exclude<ScenarioKind, 'binary'>, hasKindFields: boolean): KindName {
  const named = kindNamed(value);
  if (kind !== 'mixed') {
    // Any question can be answered in text, and such data sets use the column for their own categories.
    if (named === undefined || named === kind || kind === 'text') return kind;
    throw new InputError(`its kind is ${shown(value)}, but the scenario's is ${kind}. Set kind: 'mixed'.`);
  }
  if (named !== undefined) return named;
  if (value !== undefined) throw new InputError(`unknown kind ${shown(value)}. ${suggest(String(value), KIND_NAMES)}`);
  if (hasKindFields)
    throw new InputError('it has options or a range, but no kind. Write choice or numeric under "kind".');
  return 'binary';
}

function optionsIn(value: unknown): unknown {
  const list = structureIn(value);
  return typeof list === 'string' && list.includes('|') ? list.split('|') : list;
}

function partOf(name: string, value: unknown): unknown {
  if (name === 'step') return parseNumber(value) ?? value;
  const yesNo = name.startsWith('open') ? parseYesNo(value) : undefined;
  return yesNo === undefined ? value : yesNo === 1;
}

export interface KindColumns {
  /** Those that are read under our names. */
  taken: string[];
  /** The question with its kind, and the fields that the kind adds. */
  complete(question: Question, row: Row): Question;
}

export function kindColumns(table: Table, kind: ScenarioKind): KindColumns {
  if (kind === 'binary') return { taken: [], complete: (question) => question };
  const find = (column: Column, owner: KindName): string[] =>
    kind === owner || kind === 'mixed' ? findColumn(table, column) : [];
  const kinds = findColumn(table, COLUMNS.kind);
  const [options, range] = [find(COLUMNS.options, 'choice'), find(COLUMNS.range, 'numeric')];
  const parts = RANGE_PARTS.map((name) => ({
    name,
    column: range.length > 0 ? [] : find({ names: [name] }, 'numeric'),
  }));
  if (kind === 'mixed' && kinds.length === 0) {
    const fix = "Add one, or name it: questions: { file, columns: { kind: '...' } }.";
    throw new InputError(`${table.name}: the scenario's kind is mixed, but there is no "kind" column. ${fix}`);
  }

  const rangeIn = (row: Row): unknown => {
    const flat = parts
      .map(({ name, column }) => [name, cellOf(table, row, column)])
      .filter(([, value]) => value !== undefined);
    const given = structureIn(cellOf(table, row, range)) ?? (flat.length > 0 ? Object.fromEntries(flat) : undefined);
    if (!isRecord(given)) return given;
    return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, partOf(name, value)]));
  };
  const read = (question: Question, row: Row): Question => {
    const fields = { options: optionsIn(cellOf(table, row, options)), range: rangeIn(row) };
    const written = cellOf(table, row, kinds);
    const name = kindIn(written, kind, fields.options !== undefined || fields.range !== undefined);
    // A kind that is only the default must not change the question's hash, and a word that is no kind is the user's own.
    const isOurs = written === undefined ? name !== 'binary' : kindNamed(written) === name;
    return withKind({ ...question, ...(isOurs && { kind: name }), ...KINDS[name].readFields(fields) }, name);
  };
  return {
    taken: [...options, ...range, ...parts.flatMap(({ column }) => column)],
    complete: (question, row) => atRow(table, row, question.id, () => read(question, row)),
  };
}
