import { type AnswerValue, probabilityIn } from '../domain/answer.ts';
import type { Forecast } from '../domain/run.ts';
import type { Bodies } from './bodies.ts';
import type { Connection, Value } from './connection.ts';

type Place = Pick<Forecast, 'question' | 'repeat'>;
type Answers = Pick<Forecast, 'aggregate' | 'stages' | 'answer'>;
type ForecastRow = Place &
  Pick<Forecast, 'status' | 'reason'> & { aggregate: number | null; stages: string; probability: number | null };

const placeOf = ({ question, repeat }: Place): string => `${repeat} ${question}`;

/** Format 1's columns hold a probability. Any other answer goes in an added table. */
export const needsAddedRow = (answer: AnswerValue | null): boolean => answer !== null && typeof answer !== 'number';

function probabilitiesIn({ aggregate, stages, probability }: ForecastRow): Answers {
  const steps: { stage: string; probability: number }[] = JSON.parse(stages);
  return {
    aggregate,
    stages: steps.map(({ stage, probability }) => ({ stage, answer: probability })),
    answer: probability,
  };
}

/** The forecasts of finished runs. */
export class Forecasts {
  readonly #sql: Connection;
  readonly #bodies: Bodies;

  constructor(sql: Connection, bodies: Bodies) {
    this.#sql = sql;
    this.#bodies = bodies;
  }

  /** Call it inside a write. */
  put(run: number, { aggregate, stages, answer, ...forecast }: Forecast): void {
    this.#sql.put('forecasts', {
      ...{ run, ...forecast, aggregate: probabilityIn(aggregate), probability: probabilityIn(answer) },
      stages: JSON.stringify(stages.map((step) => ({ stage: step.stage, probability: probabilityIn(step.answer) }))),
    });
    if (!needsAddedRow(aggregate)) return;
    const answers = this.#bodies.putJson({ aggregate, stages, answer });
    this.#sql.put('forecast_answers', { run, question: forecast.question, repeat: forecast.repeat, answers });
  }

  /** In the run's own order. */
  ofRun(run: number): Forecast[] {
    return this.#where('run = ?', run);
  }

  /** By repeat. */
  ofQuestion(run: number, question: string): Forecast[] {
    return this.#where('run = ? AND question = ?', run, question);
  }

  #where(condition: string, ...parameters: Value[]): Forecast[] {
    const rowsOf = <Row>(table: string): Row[] =>
      this.#sql.rows<Row>(`SELECT * FROM ${table} WHERE ${condition} ORDER BY question, repeat`, ...parameters);
    const added = new Map(
      rowsOf<Place & { answers: string }>('forecast_answers').map((row) => [placeOf(row), row.answers]),
    );
    return rowsOf<ForecastRow>('forecasts').map((row) => {
      const { question, repeat, status, reason } = row;
      const hash = added.get(placeOf(row));
      return {
        question,
        repeat,
        status,
        ...(hash ? this.#bodies.getJson<Answers>(hash) : probabilitiesIn(row)),
        reason,
      };
    });
  }
}
