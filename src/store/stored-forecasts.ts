import type { Forecast } from '../domain/run.ts';
import type { Recording } from './recording.ts';

export type StoredForecast = Pick<Forecast, 'question' | 'repeat' | 'status' | 'probability'>;

/** A run's forecasts in the run's own order, without the cost of loading its trials. */
export function storedForecasts({ sql }: Recording, run: number): StoredForecast[] {
  return sql.rows('SELECT * FROM forecasts WHERE run = ? ORDER BY question, repeat', run);
}
