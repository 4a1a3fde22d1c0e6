import { compareSides } from '../analysis/compare-sides.ts';
import type { Comparison } from '../analysis/comparison.ts';
import { type CriterionOptions, criterionOf } from '../analysis/criterion.ts';
import type { GivenAnswer, Scoring, Side } from '../analysis/side.ts';
import { counted, firstFew } from '../domain/phrasing.ts';
import { oneOf, validate } from '../domain/validate.ts';
import { metricFacts } from '../kinds/metrics.ts';
import { groupBy } from '../scoring/group-by.ts';
import { readScores, type ScoreRow } from '../tables/read-scores.ts';
import type { Table } from '../tables/table.ts';

const POLICIES = ['invalid', 'worst', 'drop'] as const;

export interface GivenScoreOptions {
  /** Of scores from another tool: the lower, the better. */
  lowerIsBetter?: boolean;
  /** What a missing score does: spoil the comparison (the default), count as the worst, or leave every configuration. */
  onFailure?: (typeof POLICIES)[number];
}

type Options = GivenScoreOptions & CriterionOptions & { baseline?: string; by?: string[] };

function whyInvalid(rows: ScoreRow[], metric: string): string[] {
  const failed = rows.filter(({ scores }) => !scores.has(metric));
  const [first] = failed;
  if (!first) return [];
  const ids = [...new Set(failed.map(({ question }) => question))];
  const why = first.reason ? `: ${first.reason.slice(0, 200)}` : '';
  return [
    `It has no score on ${counted(ids.length, 'question')} (${firstFew(ids)}), first at ${first.place}${why}. Score them, or choose --on-failure worst or drop.`,
  ];
}

function sideOf(
  name: string,
  rows: ScoreRow[],
  { scorers, metric }: Pick<Scoring, 'scorers' | 'metric'>,
  isStrict: boolean,
): Side {
  const byPlace = new Map(rows.map((row) => [`${row.repeat} ${row.question}`, row]));
  const rowOf = ({ question, repeat }: GivenAnswer): ScoreRow => byPlace.get(`${repeat} ${question.id}`) as ScoreRow;
  return {
    name,
    forecasts: rows.map(({ question, repeat, scores, answer }) =>
      scores.has(metric)
        ? { question, repeat, status: 'ok', answer }
        : { question, repeat, status: 'failed', answer: null },
    ),
    calibration: null,
    reasons: isStrict ? whyInvalid(rows, metric) : [],
    warnings: [],
    scoring: {
      scorers,
      metric,
      markOf(scorer, given) {
        const { scores, reason, answer, byModel } = rowOf(given);
        return {
          score: scores.get(scorer) ?? null,
          reason: scorer === metric && reason !== answer ? reason : null,
          byModel,
        };
      },
      labelOf: (scorer, given) => (scorer === metric ? rowOf(given).label : undefined),
    },
  };
}

/** The paired comparison of scores that another tool gave. */
export function compareScores(tables: readonly Table[], options: Options): Comparison {
  const onFailure = validate(oneOf('policy', POLICIES).default('invalid'), options.onFailure, '--on-failure');
  const { metric, rows: all, questions, warnings } = readScores(tables, options.metric, options.by);
  // A named score may be one that only some tests have.
  const inScope = new Set(all.flatMap(({ question, scores }) => (scores.has(metric) ? question : [])));
  const outside = new Set(
    all.flatMap(({ question, scores }) => (scores.size > 0 && !inScope.has(question) ? question : [])),
  );
  const rows = all.filter(({ question }) => !outside.has(question));
  if (outside.size > 0)
    warnings.push(`Left out, as "${metric}" does not score them: ${counted(outside.size, 'question')}.`);

  const scored = rows.filter(({ scores }) => scores.has(metric));
  const names = [...(scored[0]?.scores.keys() ?? [metric])].filter((name) =>
    scored.every(({ scores }) => scores.has(name)),
  );
  const higherIsBetter = (name: string): boolean =>
    metricFacts(name).higherIsBetter && !(name === metric && options.lowerIsBetter);
  const scorers = Object.fromEntries(names.map((name) => [name, { higherIsBetter: higherIsBetter(name) }]));
  const { margin, sequential, baseline, by } = options;
  const criterion = criterionOf({ metric, margin, sequential }, { kind: 'text', scorers }, 'score');
  const { comparison } = compareSides({
    sides: [...groupBy(rows, (row) => row.config)].map(([name, own]) =>
      sideOf(name, own, { scorers, metric }, onFailure === 'invalid'),
    ),
    ...{ questions, onFailure, by, baseline: baseline?.normalize() },
    criterion: { ...criterion, higherIsBetter: higherIsBetter(metric) },
    relate: () => ({ changed: [], reasons: [], warnings: [] }),
  });
  // Its own are about outcomes, which given scores do without.
  return { ...comparison, warnings };
}
