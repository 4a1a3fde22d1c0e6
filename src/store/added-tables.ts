export interface AddedTable {
  /** In SQL, without the checksum. `REFERENCES` is what `verify`, `merge` and `prune` go by. */
  columns: string[];
  key: string;
  /** Where two recordings give one key different values, `merge` refuses them, unless the first is to be kept. */
  onConflict?: 'keep-first';
}

/**
 * The tables that format 2 adds. One entry here, and a section in docs/recording-format.md, is all that a table takes:
 * write it with `sql.put` and read it with `sql.rows`. A row lasts as long as the rows that it refers to.
 */
export const ADDED_TABLES: Record<string, AddedTable> = {
  question_kinds: {
    columns: ['question TEXT NOT NULL REFERENCES questions', 'kind TEXT NOT NULL'],
    key: 'question',
  },
  outcome_values: {
    columns: ['entry INTEGER NOT NULL REFERENCES outcomes', 'value TEXT NOT NULL'],
    key: 'entry',
  },
  trial_answers: {
    columns: ['trial INTEGER NOT NULL REFERENCES trials', 'answer TEXT NOT NULL REFERENCES bodies'],
    key: 'trial',
  },
  forecast_answers: {
    columns: [
      'run INTEGER NOT NULL REFERENCES runs',
      'question TEXT NOT NULL REFERENCES questions',
      'repeat INTEGER NOT NULL',
      'answers TEXT NOT NULL REFERENCES bodies',
    ],
    key: 'run, question, repeat',
  },
  question_clocks: {
    columns: ['question TEXT NOT NULL REFERENCES questions', 'at TEXT NOT NULL'],
    key: 'question',
    onConflict: 'keep-first',
  },
  misfiled_exchanges: {
    columns: ['exchange INTEGER NOT NULL REFERENCES exchanges'],
    key: 'exchange',
  },
  judgements: {
    columns: [
      'run INTEGER NOT NULL REFERENCES runs',
      'trial INTEGER NOT NULL REFERENCES trials',
      'scorer TEXT NOT NULL',
      'subject TEXT NOT NULL',
    ],
    key: 'run, trial',
  },
  run_labels: {
    columns: ['run INTEGER NOT NULL REFERENCES runs', 'label TEXT NOT NULL'],
    key: 'run, label',
  },
  run_commits: {
    columns: ['run INTEGER NOT NULL REFERENCES runs', 'hash TEXT NOT NULL', 'dirty INTEGER NOT NULL'],
    key: 'run',
    onConflict: 'keep-first',
  },
};

export function createAddedTables(schema: 'main' | 'temp'): string {
  const statements = Object.entries(ADDED_TABLES).map(([name, { columns, key }]) => {
    const lines = [...columns, 'checksum TEXT NOT NULL', `PRIMARY KEY (${key})`];
    return `CREATE TABLE ${schema}.${name} (\n  ${lines.join(',\n  ')}\n) STRICT, WITHOUT ROWID;`;
  });
  return statements.join('\n');
}
