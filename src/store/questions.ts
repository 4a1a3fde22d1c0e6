import { InputError } from '../domain/errors.ts';
import { sameJson } from '../domain/json.ts';
import { KIND, type KindName, type Outcome, type Question, withKind } from '../domain/question.ts';
import { kindOf } from '../kinds/index.ts';
import type { Connection } from './connection.ts';
import { countRows } from './rows.ts';

export interface QuestionRow {
  id: string;
  position: number;
  fields: string;
  recorded_as_of: string;
}

/** One entry in a question's history of outcomes. Null withdraws the outcome that the same source gave before. */
export interface OutcomeEntry {
  id: number;
  question: string;
  outcome: Outcome | null;
  source: 'questions' | 'resolve';
  note: string | null;
  at: string;
}

export interface CompletedQuestions {
  questions: Question[];
  /** One for each outcome that `resolve` overrules. */
  warnings: string[];
}

function whereIn(column: string, ids: readonly string[] | undefined): [clause: string, ...parameters: string[]] {
  return ids ? [`WHERE ${column} IN (SELECT value FROM json_each(?))`, JSON.stringify(ids)] : [''];
}

/** Whether an outcome from `resolve` is still one of the question's, whose kind, options or range may have changed. */
function isPossible(outcome: Outcome, question: Question): boolean {
  try {
    return sameJson(kindOf(question).readOutcome(outcome, question), outcome);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return false;
  }
}

/** The questions, and every outcome that they have been given. */
export class Questions {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** Stores new and edited questions, and the outcomes that they carry. `now` becomes the `asOf` of any that lack one. */
  put(questions: readonly Question[], now: string = new Date().toISOString()): void {
    const ids = questions.map(({ id }) => id);
    const stored = this.#rows(ids);
    const given = this.#latestOutcomes('questions', ids);
    const kinds = this.#kinds(ids);
    let position = countRows(this.#sql, 'questions');
    this.#sql.write(() => {
      for (const { outcome = null, [KIND]: kind = 'binary', ...visible } of questions) {
        const { id } = visible;
        const row = stored.get(id) ?? { id, position: position++, fields: '{}', recorded_as_of: visible.asOf ?? now };
        if (!sameJson(JSON.parse(row.fields), visible)) {
          this.#sql.put('questions', { ...row, fields: JSON.stringify(visible) });
        }
        if (kind !== (kinds.get(id) ?? 'binary')) this.#sql.put('question_kinds', { question: id, kind });
        if (!sameJson(outcome, given.get(id) ?? null)) {
          this.addOutcome({ question: id, outcome, source: 'questions', note: null, at: now });
        }
      }
    });
  }

  /** Each stored question's id and text. */
  texts(): [id: string, text: string][] {
    return this.#sql.statement("SELECT id, fields ->> 'text' FROM questions WHERE json_valid(fields)").raw().all() as [
      string,
      string,
    ][];
  }

  has(id: string): boolean {
    return this.#sql.statement('SELECT 1 FROM questions WHERE id = ?').get(id) !== undefined;
  }

  addOutcome(entry: Omit<OutcomeEntry, 'id'>): void {
    this.putOutcome({ ...entry, id: this.#sql.nextId('outcomes') });
  }

  putOutcome({ id, outcome, ...entry }: OutcomeEntry): void {
    const fitsColumn = outcome === null || outcome === 0 || outcome === 1;
    this.#sql.write(() => {
      this.#sql.put('outcomes', { ...entry, id, outcome: fitsColumn ? outcome : null });
      if (!fitsColumn) this.#sql.put('outcome_values', { entry: id, value: JSON.stringify(outcome) });
    });
  }

  /** Oldest first: of all questions, or of these. */
  outcomeHistory(ids?: readonly string[]): OutcomeEntry[] {
    const [where, ...parameters] = whereIn('question', ids);
    const entries = this.#sql.rows<OutcomeEntry>(`SELECT * FROM outcomes ${where} ORDER BY id`, ...parameters);
    const query = `SELECT * FROM outcome_values WHERE entry IN (SELECT id FROM outcomes ${where})`;
    const added = this.#sql.rows<{ entry: number; value: string }>(query, ...parameters);
    const values = new Map<number, Outcome>(added.map(({ entry, value }) => [entry, JSON.parse(value)]));
    return entries.map((entry) => ({ ...entry, outcome: values.get(entry.id) ?? entry.outcome }));
  }

  /** By question: when it was first given an outcome. */
  arrivals(ids?: readonly string[]): Map<string, string> {
    return new Map(
      this.outcomeHistory(ids)
        .toReversed()
        .map(({ question, at }) => [question, at]),
    );
  }

  /** The stored questions, completed. */
  read(): CompletedQuestions {
    const rows = this.#rows();
    return this.#complete(this.#asGiven(rows), rows);
  }

  /** As they were last given, before `complete`: all of them, or every occasion of these questions. */
  asGiven(asked?: readonly string[]): Question[] {
    const later =
      "SELECT id FROM questions WHERE id > :id || '@' AND id < :id || 'A' AND fields ->> 'occasionOf' = :id";
    const ids = asked?.flatMap((id) => [id, ...(this.#sql.statement(later).pluck().all({ id }) as string[])]);
    return this.#asGiven(this.#rows(ids));
  }

  #asGiven(rows: Map<string, QuestionRow>): Question[] {
    const given = this.#latestOutcomes('questions', [...rows.keys()]);
    const kinds = this.#kinds([...rows.keys()]);
    return [...rows.values()].map(({ id, fields }) =>
      withKind({ ...JSON.parse(fields), outcome: given.get(id) }, kinds.get(id)),
    );
  }

  list(): Question[] {
    return this.read().questions;
  }

  /** Adds what the recording knows to a scenario's questions: the recorded `asOf`, and outcomes from `resolve`. */
  complete(questions: readonly Question[]): CompletedQuestions {
    return this.#complete(questions, this.#rows(questions.map(({ id }) => id)));
  }

  #complete(questions: readonly Question[], rows: Map<string, QuestionRow>): CompletedQuestions {
    const resolved = this.#latestOutcomes('resolve', [...rows.keys()]);
    const warnings: string[] = [];
    const completed = questions.map(({ outcome: given, ...visible }): Question => {
      const word = kindOf(visible).describeOutcome;
      const ruling = resolved.get(visible.id) ?? undefined;
      const stands = ruling !== undefined && isPossible(ruling, visible);
      const outcome = stands ? ruling : given;
      if (ruling !== undefined && !stands) {
        warnings.push(
          `\`resolve\` gave question "${visible.id}" the outcome ${JSON.stringify(ruling)}, which it can no longer have, so that is left out. Resolve it again.`,
        );
      } else if (given !== undefined && outcome !== undefined && !sameJson(outcome, given)) {
        warnings.push(
          `The outcomes of question "${visible.id}" conflict: ${word(given)} in the questions file, and ${word(outcome)} by \`resolve\`, which wins.`,
        );
      }
      const asOf = visible.asOf ?? rows.get(visible.id)?.recorded_as_of;
      // A spread would give every question a hidden class of its own on Node 20, and slow all that reads them.
      return Object.assign({}, visible, asOf !== undefined && { asOf }, outcome !== undefined && { outcome });
    });
    return { questions: completed, warnings };
  }

  #rows(ids?: readonly string[]): Map<string, QuestionRow> {
    const [where, ...parameters] = whereIn('id', ids);
    const rows = this.#sql.rows<QuestionRow>(`SELECT * FROM questions ${where} ORDER BY position, id`, ...parameters);
    return new Map(rows.map((row) => [row.id, row]));
  }

  #kinds(ids: readonly string[]): Map<string, KindName> {
    const [where, ...parameters] = whereIn('question', ids);
    const rows = this.#sql.rows<{ question: string; kind: KindName }>(
      `SELECT * FROM question_kinds ${where}`,
      ...parameters,
    );
    return new Map(rows.map(({ question, kind }) => [question, kind]));
  }

  #latestOutcomes(source: OutcomeEntry['source'], ids: readonly string[]): Map<string, Outcome | null> {
    const entries = this.outcomeHistory(ids).filter((entry) => entry.source === source);
    return new Map(entries.map(({ question, outcome }) => [question, outcome]));
  }
}
