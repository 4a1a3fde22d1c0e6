import type { Report } from '../analysis/report.ts';
import { scoreIn } from './content/answers.ts';
import { asCell, toCsv } from './csv.ts';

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

const NO_ANSWER = { probability: null, answer: null };

/**
 * A row for each question and configuration, with the columns that `score` reads first. An invalid run's rows have no
 * answer, or scoring the file would turn it into a result.
 */
export function renderForecastTable({ rows, configs, metric, higherIsBetter, simulated }: Report): string {
  const invalid = new Set(configs.filter(({ valid }) => !valid).map(({ name }) => name));
  const hasAnswers = rows.some(({ kind }) => kind);
  const header = HEADER.map((name) => (name === 'loss' && higherIsBetter ? 'score' : name));
  return toCsv(
    hasAnswers ? [...header, 'kind', 'answer'] : header,
    rows.flatMap(({ question, text, cluster, outcome, kind = 'binary', forecasts }) =>
      forecasts.map(({ config, ...forecast }) => {
        const { probability, status, answer } = invalid.has(config) ? { ...NO_ANSWER, status: 'invalid' } : forecast;
        const cells = [
          question,
          config,
          probability,
          asCell(outcome),
          cluster,
          status,
          metric,
          scoreIn({ config, ...forecast }),
          simulated,
          text,
        ];
        return hasAnswers ? [...cells, kind, asCell(answer)] : cells;
      }),
    ),
  );
}
