import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../domain/errors.ts';
import { isRecord } from '../domain/json.ts';
import { cellOf, findColumn } from './columns.ts';
import { OUTCOME } from './outcome-columns.ts';
import { inspectLog } from './published/inspect.ts';
import { promptfooResults } from './published/promptfoo.ts';
import { FORECAST_COLUMNS } from './read-forecasts.ts';
import { readTable } from './read-table.ts';
import type { Layout, Table } from './table.ts';
import { parseNumber } from './values.ts';

const LAYOUT: Layout = {
  what: 'forecasts',
  columns: { ...FORECAST_COLUMNS, outcome: { ...OUTCOME, required: true }, score: { names: ['score'] } },
  published: [promptfooResults, inspectLog],
};

/** Inspect keeps an index of its logs beside them. */
const isLog = (name: string): boolean => /\.(json|eval)$/.test(name) && !/^(logs|listing|eval-set)\.json$/.test(name);

export function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const logs = readdirSync(path).filter(isLog).sort();
  if (logs.length === 0) throw new InputError(`${path} is a folder with no .json log in it. Name a file.`);
  return logs.map((name) => join(path, name));
}

/** What `score` is given: rows, a file, several files, or a folder of logs. */
export async function readScoreFiles(given: string | readonly unknown[]): Promise<Table[]> {
  const paths = [given].flat();
  if (paths.length === 0 || !paths.every((path) => typeof path === 'string')) return [await readTable(given, LAYOUT)];
  const tables: Table[] = [];
  for (const path of paths.flatMap(filesIn)) {
    if (path.endsWith('.eval'))
      throw new InputError(
        `${path} is in Inspect's binary format. Convert it: inspect log convert --to json --output-dir json ${path}`,
      );
    tables.push(await readTable(path, LAYOUT));
  }
  return tables;
}

/** Whether each row has its scores by name, as another tool's results do once they are read. */
export const hasNamedScores = (table: Table): boolean => table.rows.every(({ cells }) => isRecord(cells.scores));

/** A table that has probabilities and outcomes is one of forecasts, whatever else it holds. */
export function holdsScores(table: Table, metric = 'score'): boolean {
  if (hasNamedScores(table)) return true;
  if (findColumn(table, { names: [metric, 'score'] }).length === 0) return false;
  const probability = findColumn(table, FORECAST_COLUMNS.probability);
  const numbers = table.rows.filter((row) => parseNumber(cellOf(table, row, probability)) !== undefined);
  return findColumn(table, OUTCOME).length === 0 || 2 * numbers.length < table.rows.length;
}
