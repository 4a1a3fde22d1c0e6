import { InputError } from '../domain/errors.ts';
import type { Outcome } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { cellOf, findColumn, findColumns, missingColumn, plainName } from './columns.ts';
import { CLUSTER, QUESTION_ID } from './known-columns.ts';
import { type MemberCells, memberReader } from './members.ts';
import { warnOfNearTwins } from './near-twins.ts';
import { findOutcomeColumn, OUTCOME } from './outcome-columns.ts';
import { readProbabilities } from './probabilities.ts';
import { readTable, type TableSource } from './read-table.ts';
import { type Column, type Row, rowFault, shown, type Table } from './table.ts';
import { clusterAt, idAt, isMissing, outcomeAt, requiredTextAt, textAt } from './values.ts';

export interface ForecastRow extends Partial<MemberCells> {
  question: string;
  config: string;
  /** Counts from 0 within its question and configuration. */
  repeat: number;
  /** Null for a member that gave none. */
  probability: number | null;
  /** The same on every row of a question; absent while it is unresolved. */
  outcome?: Outcome;
  cluster?: string;
  /** The question's value in each column that was asked for, where it has one. */
  fields?: Record<string, unknown>;
}

export const FORECAST_COLUMNS = {
  question: { names: [...QUESTION_ID, 'question'], required: true },
  probability: {
    names: [
      'probability',
      ...['prob', 'p', 'p_yes', 'prob_yes', 'probability_yes', 'predicted_probability', 'forecast_probability'],
      ...['probability_percent', 'probability_pct', 'probability_predicted'],
      ...['proba', 'y_proba', 'y_prob', 'y_score', 'forecast', 'prediction', 'pred', 'y_pred', 'percent'],
    ],
    required: true,
  },
  config: {
    names: [
      'config',
      'configuration',
      'config_name',
      'variant',
      'forecaster',
      'model',
      'model_name',
      'system',
      'method',
    ],
  },
  repeat: { names: ['repeat', 'repetition', 'rep', 'sample', 'trial', 'seed', 'epoch'] },
  member: { names: ['member', 'member_id', 'ensemble_member'] },
  cluster: CLUSTER,
} satisfies Record<string, Column>;

/** The configuration's name in a table that has only one and so no column for it. */
const ONLY_CONFIG = 'forecasts';

/** Where one "question" has several ids, the "id" column numbers the rows, and no two forecasts would pair up. */
export function refuseRowNumbers(table: Table, idColumn: string[], ids: string[]): void {
  const question = findColumn(table, { names: ['question'] }, idColumn);
  if (plainName(idColumn[0] ?? '') !== 'id' || question.length === 0 || new Set(ids).size < ids.length) return;
  if (new Set(table.rows.map((row) => cellOf(table, row, question))).size === ids.length) return;
  const fault = `${shown(idColumn[0])} differs on every row, but ${shown(question[0])} repeats`;
  throw new InputError(`${table.name}: ${fault}. Name the one that tells questions apart "question_id".`);
}

/** A classifier's "prediction" is its pick, which scores as certainty. */
function warnOfHardLabels(table: Table, [name = '']: string[], probabilities: number[]): void {
  if (/prob/i.test(name) || !/pred|forecast/i.test(name) || !probabilities.every(Number.isInteger)) return;
  table.warnings.push(
    `${table.name}: ${shown(name)} is read as the probability, but holds only 0 and 1. If another column holds it, name that one "probability".`,
  );
}

/** Gathers a fact about each question, such as its outcome, that any of its rows may state but none may contradict. */
export function agreed<Fact>(
  table: Table,
  ids: string[],
  what: string,
  read: (row: Row) => Fact | undefined,
): Map<string, Fact> {
  const facts = new Map<string, Fact>();
  for (const [index, row] of table.rows.entries()) {
    const [id = '', fact] = [ids[index], read(row)];
    if (fact === undefined) continue;
    if (facts.has(id) && facts.get(id) !== fact) {
      const earlier = table.rows.find((other, at) => ids[at] === id && read(other) !== undefined);
      const both = `${shown(fact)} here but ${shown(facts.get(id))} at ${table.unit} ${earlier?.number}`;
      throw rowFault(table, row, `the ${what} of question ${shown(id)} is ${both}. Make them agree.`);
    }
    facts.set(id, fact);
  }
  return facts;
}

/** Which question, configuration and repeat each row is. `ids` are the rows' questions. */
export function forecastPlaces(
  table: Table,
  columns: { config: string[]; repeat: string[]; member: string[] },
  ids: string[],
): Pick<ForecastRow, 'question' | 'config' | 'repeat' | keyof MemberCells>[] {
  const firstSeen = new Map<string, number>();
  const repeats = new Map<string, string[]>();
  const readMember = memberReader(table, columns.member);

  const places = table.rows.map((row, index) => {
    const question = ids[index] ?? '';
    // A name is the same whether its accents were saved composed or decomposed.
    const config = columns.config.length > 0 ? requiredTextAt(table, row, columns.config).normalize() : ONLY_CONFIG;
    const [pair, label, member] = [
      JSON.stringify([question, config]),
      textAt(table, row, columns.repeat) ?? '',
      readMember(row),
    ];
    const sample = JSON.stringify([pair, label, member?.member]);
    const earlier = firstSeen.get(sample);
    if (earlier) {
      const fix = `Remove one, or tell them apart with a "${columns.config.length > 0 ? 'repeat' : 'config'}" column.`;
      const fault = `duplicate forecast of question ${shown(question)} by ${shown(config)}`;
      throw rowFault(table, row, `${fault}, first at ${table.unit} ${earlier}. ${fix}`);
    }
    firstSeen.set(sample, row.number);
    const labels = repeats.get(pair) ?? [];
    if (!labels.includes(label)) repeats.set(pair, [...labels, label]);
    return { question, config, repeat: labels.includes(label) ? labels.indexOf(label) : labels.length, ...member };
  });
  warnOfNearTwins(
    table,
    'configurations',
    places.map(({ config }) => config),
  );
  return places;
}

/** Forecasts made elsewhere, one to a row. `fields` names other columns that describe the question, such as its topic. */
export async function readForecasts(
  source: TableSource | Table,
  place?: string,
  { fields = [] }: { fields?: readonly string[] } = {},
): Promise<{ forecasts: ForecastRow[]; warnings: string[] }> {
  const layout = { what: 'forecasts', columns: { ...FORECAST_COLUMNS, outcome: { ...OUTCOME, required: true } } };
  const table = await readTable(source, layout, place);
  const columns = findColumns(table, FORECAST_COLUMNS);
  const outcomeColumn = findOutcomeColumn(table);
  if (outcomeColumn.length === 0) throw missingColumn(table, OUTCOME);
  const ids = table.rows.map((row) => idAt(table, row, columns.question));
  refuseRowNumbers(table, columns.question, ids);
  const gaveNone = (row: Row): boolean =>
    columns.member.length > 0 && isMissing(cellOf(table, row, columns.probability));
  const answering = { ...table, rows: table.rows.filter((row) => !gaveNone(row)) };
  const given = readProbabilities(answering, columns.probability);
  warnOfHardLabels(table, columns.probability, given);
  const probabilities = new Map(answering.rows.map((row, at) => [row, given[at]]));
  const outcomes = agreed(table, ids, 'outcome', (row) => outcomeAt(table, row, outcomeColumn));
  const clusters = agreed(table, ids, 'cluster', (row) => clusterAt(table, row, columns.cluster));
  const extras = fields.map((name) => {
    const column = findColumn(table, { names: [name] });
    if (column.length === 0)
      throw new InputError(`${table.name}: there is no column ${shown(name)}. ${suggest(name, table.columns)}`);
    return { name, values: agreed(table, ids, name, (row) => cellOf(table, row, column)) };
  });

  const forecasts = forecastPlaces(table, columns, ids).map((place, index): ForecastRow => {
    const { question } = place;
    const [outcome, cluster] = [outcomes.get(question), clusters.get(question)];
    const probability = probabilities.get(table.rows[index] as Row) ?? null;
    return {
      ...place,
      probability,
      ...(outcome !== undefined && { outcome }),
      ...(cluster && { cluster }),
      ...(extras.length > 0 && {
        fields: Object.fromEntries(extras.map(({ name, values }) => [name, values.get(question)])),
      }),
    };
  });
  warnOfNearTwins(table, 'clusters', clusters.values());
  return { forecasts, warnings: table.warnings };
}
