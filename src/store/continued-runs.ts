// In a cumulative study each run holds one day's questions, and stands for those of the runs before it as well.
import { sameJson } from '../domain/json.ts';
import { byPlace, onQuestions, type Run, type RunHeader } from '../domain/run.ts';
import type { Connection } from './connection.ts';

/** Some of one run's questions, or all of them. */
export interface RunPart {
  run: number;
  questions?: Set<string>;
}

/** The questions for which every search failed, for every configuration. A day's searches cannot be made later. */
export function lostToOutages(sql: Connection): Set<string> {
  const query = `SELECT question FROM exchanges WHERE sample = '' AND kind <> 'token' GROUP BY question
    HAVING min(failure NOT NULL) OR (max(kind = 'search') AND
      NOT max(failure IS NULL AND (kind = 'search' OR EXISTS (SELECT 1 FROM documents WHERE exchange = id))))`;
  return new Set(sql.statement(query).pluck().all() as string[]);
}

/** A forecast made under other settings must not pass for one of this configuration's. Calibration comes later. */
function continues(later: RunHeader, earlier: RunHeader): boolean {
  const settings = ({ config, factors, repeats, shard, study }: RunHeader): unknown => [
    [config, repeats, shard, study.leakage],
    { ...factors, calibration: null },
  ];
  return sameJson(settings(later), settings(earlier));
}

/** Each question's latest forecast, up to `run`: its own part first. `finished` is oldest first. */
export function partsOf(sql: Connection, run: RunHeader, finished: readonly RunHeader[]): RunPart[] {
  const before = finished.slice(
    0,
    Math.max(
      0,
      finished.findIndex(({ id }) => id === run.id),
    ),
  );
  const covered = lostToOutages(sql);
  const cited = sql.statement('SELECT question FROM citations WHERE run = ?').pluck();
  return [run, ...before.filter((earlier) => continues(run, earlier)).reverse()].flatMap(({ id }) => {
    const questions = new Set((cited.all(id) as string[]).filter((question) => !covered.has(question)));
    for (const question of questions) covered.add(question);
    return id === run.id || questions.size > 0 ? { run: id, questions } : [];
  });
}

/** One run over all the parts, under the first one's header. */
export function joinParts(parts: readonly RunPart[], load: (run: number) => Run): Run {
  const runs = parts.map(({ run, questions }): Run => {
    const whole = load(run);
    // A run also holds later scorers' marks of the earlier days' answers.
    return questions ? { ...onQuestions(whole, questions), judgements: whole.judgements } : whole;
  });
  // A later run's word on an answer replaces an earlier one's.
  const judged = runs.toReversed().flatMap(({ judgements = [] }) => judgements);
  const judgements = [...new Map(judged.map((one) => [one.subject + one.scorer, one])).values()];
  return {
    ...(runs[0] as Run),
    ...(judgements.length > 0 && { judgements }),
    madeBy: new Map(
      runs.flatMap(({ id, code, citations }) => [...citations.keys()].map((one) => [one, { id, code }] as const)),
    ),
    citations: new Map(runs.flatMap(({ citations }) => [...citations])),
    forecasts: runs.flatMap(({ forecasts }) => forecasts).sort(byPlace),
    trials: runs.flatMap(({ trials }) => trials).sort((a, b) => a.id - b.id),
    // Those were about the questions that an outage has taken out.
    problems: runs.flatMap(({ problems }) => problems.filter(({ kind }) => kind !== 'starved')),
  };
}
