import type { Report } from '../run/report.ts';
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
  'valid',
  'simulated',
  'question',
];

/** A row for each question and configuration, with the columns that `score` reads first. */
export function renderForecastTable({ rows, configs, metric, simulated }: Report): string {
  const valid = new Map(configs.map((config) => [config.name, config.valid]));
  return toCsv(
    HEADER,
    rows.flatMap(({ question, text, cluster, outcome, forecasts }) =>
      forecasts.map(({ config, probability, status, loss }) => {
        return [
          question,
          config,
          probability,
          outcome,
          cluster,
          status,
          metric,
          loss,
          valid.get(config),
          simulated,
          text,
        ];
      }),
    ),
  );
}
