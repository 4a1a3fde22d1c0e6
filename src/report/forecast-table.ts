import type { Report } from '../analysis/report.ts';
import { toCsv } from './csv.ts';

const HEADER = [
  'question_id',
  'config',
  'probability',
  'outcome',
  'cluster',
  'status',
  'metric',
  'loss',
  'simulated',
  'question',
];

/**
 * A row for each question and configuration, with the columns that `score` reads first. An invalid run's rows have no
 * probability, or scoring the file would turn it into a result.
 */
export function renderForecastTable({ rows, configs, metric, simulated }: Report): string {
  const invalid = new Set(configs.filter(({ valid }) => !valid).map(({ name }) => name));
  return toCsv(
    HEADER,
    rows.flatMap(({ question, text, cluster, outcome, forecasts }) =>
      forecasts.map(({ config, loss, ...forecast }) => {
        const { probability, status } = invalid.has(config) ? { probability: null, status: 'invalid' } : forecast;
        return [question, config, probability, outcome, cluster, status, metric, loss, simulated, text];
      }),
    ),
  );
}
