import { InputError } from '../domain/errors.ts';
import { sha256 } from '../domain/hash.ts';
import { sameJson } from '../domain/json.ts';
import { counted } from '../domain/phrasing.ts';
import type { Question, ScenarioKind } from '../domain/question.ts';
import { dateReader } from './date-columns.ts';
import { outcomeFor, warnOfOddReferences } from './kind-cells.ts';
import { kindColumns, kindOfTable } from './kind-columns.ts';
import { warnOfNearTwins } from './near-twins.ts';
import { findAnyOutcomeColumn, findOutcomeColumn } from './outcome-columns.ts';
import { ownFields } from './own-fields.ts';
import {
  findQuestionColumns,
  mappedColumn,
  type QuestionSelection,
  questionLayout,
  renameKindColumns,
} from './question-columns.ts';
import { readTable, type TableSource } from './read-table.ts';
import { keepRows } from './selection.ts';
import { rowFault, shown, type Table } from './table.ts';
import { clusterAt, idAt, outcomeAt, requiredTextAt } from './values.ts';

/** The same wherever the row stands, and however its spaces and accents were saved. */
export const idFromText = (text: string): string =>
  `q${sha256(text.normalize().trim().replace(/\s+/g, ' ')).slice(0, 11)}`;

/** `questions` are in the order of the table's rows. Where `merges`, rows that say just the same count once. */
function distinct(table: Table, questions: Question[], merges: boolean): Question[] {
  const first = new Map<string, { question: Question; number: number }>();
  for (const [at, question] of questions.entries()) {
    const number = table.rows[at]?.number ?? 0;
    const earlier = first.get(question.id);
    if (!earlier) first.set(question.id, { question, number });
    if (!earlier || (merges && sameJson(earlier.question, question))) continue;
    const where = `${table.unit} ${earlier.number}`;
    const fault =
      question.id === idFromText(question.text)
        ? `it has the same text as ${where}, and so the same id. Add an "id" column, or remove one of the two.`
        : `duplicate id ${shown(question.id)}, first used at ${where}. Give each question its own.`;
    throw rowFault(table, { number }, fault);
  }
  const repeated = questions.length - first.size;
  if (repeated > 0)
    table.warnings.push(`${table.name}: left out, as they repeat a question: ${counted(repeated, 'row')}.`);
  return [...first.values()].map(({ question }) => question);
}

/**
 * Questions from a file or a list. The user's own fields come with them under the names as written,
 * apart from any that would give the outcome away; `warnings` names those.
 */
export async function readQuestions(
  source: TableSource,
  place?: string,
  {
    columns: mapping = {},
    where,
    fields,
    kind: given = 'binary',
  }: QuestionSelection & { kind?: ScenarioKind | 'unknown' } = {},
): Promise<{ questions: Question[]; warnings: string[] }> {
  const table = await readTable(source, questionLayout(mapping), place);
  if (where) keepRows(table, where);
  const namedOutcome = mappedColumn(table, mapping, 'outcome');
  const columns = findQuestionColumns(table, mapping, namedOutcome ?? []);
  renameKindColumns(table, mapping);
  const kind = given === 'unknown' ? kindOfTable(table) : given;
  const isBinary = kind === 'binary';
  const kinds = kindColumns(table, kind);
  const outcomeColumn = isBinary
    ? findOutcomeColumn(table, namedOutcome)
    : (namedOutcome ?? findAnyOutcomeColumn(table));
  const outcomes = table.rows.map((row) => (isBinary ? outcomeAt(table, row, outcomeColumn) : undefined));
  const own = ownFields(table, {
    ours: [...Object.values(columns).flat(), ...kinds.taken],
    outcomeColumn,
    outcomes,
    isBinary,
    fields,
  });
  const dateAt = dateReader(table, [columns.asOf, columns.resolvesAt]);

  const all = table.rows.map((row, index): Question => {
    const given = columns.id.length > 0 ? idAt(table, row, columns.id) : undefined;
    const text = requiredTextAt(table, row, columns.text);
    const question: Question = { id: given ?? idFromText(text), text };
    const asOf = dateAt(row, columns.asOf);
    const resolvesAt = dateAt(row, columns.resolvesAt);
    const cluster = clusterAt(table, row, columns.cluster);
    if (asOf) question.asOf = asOf;
    if (resolvesAt) question.resolvesAt = resolvesAt;
    if (cluster) question.cluster = cluster;
    if (outcomes[index] !== undefined) question.outcome = outcomes[index];
    try {
      Object.assign(question, own.of(row));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      throw new InputError(
        `${table.name}: question ${shown(question.id)} contains itself. Keep only plain data in its fields.`,
      );
    }
    if (isBinary) return question;
    const whole = kinds.complete(question, row);
    const outcome = outcomeFor(whole, table, row, outcomeColumn);
    return outcome === undefined ? whole : { ...whole, outcome };
  });
  const questions = distinct(table, all, columns.id.length === 0 || fields !== undefined);
  table.warnings.push(...own.warnings());
  warnOfOddReferences(table, questions);
  warnOfNearTwins(
    table,
    'clusters',
    questions.flatMap(({ cluster }) => cluster ?? []),
  );
  return { questions, warnings: table.warnings };
}
