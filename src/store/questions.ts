import { sameJson } from '../domain/json.ts';
import type { Outcome, Question } from '../domain/question.ts';
import type { Connection } from './connection.ts';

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

const word = (outcome: Outcome): string => (outcome === 1 ? 'yes' : 'no');

/** The questions, and every outcome that they have been given. */
export class Questions {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** Stores new and edited questions, and the outcomes that they carry. `now` becomes the `asOf` of any that lack one. */
  put(questions: readonly Question[], now: string = new Date().toISOString()): void {
    const stored = this.#rows();
    const given = this.#latestOutcomes('questions');
    let position = stored.size;
    this.#sql.write(() => {
      for (const { outcome = null, ...visible } of questions) {
        const { id } = visible;
        const row = stored.get(id) ?? { id, position: position++, fields: '{}', recorded_as_of: visible.asOf ?? now };
        if (!sameJson(JSON.parse(row.fields), visible)) {
          this.#sql.put('questions', { ...row, fields: JSON.stringify(visible) });
        }
        if (outcome !== (given.get(id) ?? null)) {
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
    this.#sql.write(() => this.#sql.put('outcomes', { ...entry, id: this.#sql.nextId('outcomes') }));
  }

  /** Oldest first. */
  outcomeHistory(): OutcomeEntry[] {
    return this.#sql.rows('SELECT * FROM outcomes ORDER BY id');
  }

  /** The stored questions, completed. */
  read(): CompletedQuestions {
    const given = this.#latestOutcomes('questions');
    const rows = this.#rows();
    const questions = [...rows.values()].map(({ id, fields }) => ({
      ...JSON.parse(fields),
      outcome: given.get(id) ?? undefined,
    }));
    return this.#complete(questions, rows);
  }

  list(): Question[] {
    return this.read().questions;
  }

  /** Adds what the recording knows to a scenario's questions: the recorded `asOf`, and outcomes from `resolve`. */
  complete(questions: readonly Question[]): CompletedQuestions {
    return this.#complete(questions, this.#rows());
  }

  #complete(questions: readonly Question[], rows: Map<string, QuestionRow>): CompletedQuestions {
    const resolved = this.#latestOutcomes('resolve');
    const warnings: string[] = [];
    const completed = questions.map(({ outcome: given, ...visible }): Question => {
      const outcome = resolved.get(visible.id) ?? given;
      if (given !== undefined && outcome !== undefined && outcome !== given) {
        warnings.push(
          `The outcomes of question "${visible.id}" conflict: ${word(given)} in the questions file, and ${word(outcome)} by \`resolve\`, which wins.`,
        );
      }
      const asOf = visible.asOf ?? rows.get(visible.id)?.recorded_as_of;
      return { ...visible, ...(asOf !== undefined && { asOf }), ...(outcome !== undefined && { outcome }) };
    });
    return { questions: completed, warnings };
  }

  #rows(): Map<string, QuestionRow> {
    const rows = this.#sql.rows<QuestionRow>('SELECT * FROM questions ORDER BY position, id');
    return new Map(rows.map((row) => [row.id, row]));
  }

  #latestOutcomes(source: OutcomeEntry['source']): Map<string, Outcome | null> {
    const entries = this.outcomeHistory().filter((entry) => entry.source === source);
    return new Map(entries.map(({ question, outcome }) => [question, outcome]));
  }
}
