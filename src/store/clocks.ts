import type { Connection } from './connection.ts';

/** When each question was first recorded, which is what its trials' clocks say under `clock: 'recorded'`. */
export class Clocks {
  readonly #sql: Connection;

  constructor(sql: Connection) {
    this.#sql = sql;
  }

  /** A question that was recorded without such a clock, or imported, has the time of its first exchange. */
  get(question: string): string | undefined {
    return this.#stored(question) ?? this.#firstExchange(question);
  }

  /** As `get`, but now for a question that is new; and it stays so. */
  start(question: string): string {
    const stored = this.#stored(question);
    if (stored) return stored;
    const at = this.#firstExchange(question) ?? new Date().toISOString();
    this.#sql.write(() => this.#sql.put('question_clocks', { question, at }));
    return at;
  }

  #stored(question: string): string | undefined {
    return this.#sql.rows<{ at: string }>('SELECT * FROM question_clocks WHERE question = ?', question)[0]?.at;
  }

  /** Evidence comes first, since `prune` may drop a model call. */
  #firstExchange(question: string): string | undefined {
    const query = "SELECT captured_at FROM exchanges WHERE question = ? ORDER BY sample <> '', captured_at LIMIT 1";
    return this.#sql.statement(query).pluck().get(question) as string | undefined;
  }
}
