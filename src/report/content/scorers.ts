import type { Contrast, QuestionRow } from '../../analysis/comparison.ts';
import type { Report } from '../../analysis/report.ts';
import { type Block, list, note, section, table } from '../blocks.ts';
import { counted, decimal, NONE, range, signed, whole } from '../figures.ts';
import { clip, oneLine } from '../plain-text.ts';
import { answerIn, answerWords, questionOfRow } from './answers.ts';

const QUESTIONS_SHOWN = 3;

/** To follow a verdict, in its sentence. */
export function judgeWords({ judge, questions }: Pick<Contrast, 'judge' | 'questions'>): string {
  if (!judge || questions === 0) return '';
  return judge.status === 'corrected' ? ', by a judge corrected with labels' : ', by an unchecked judge';
}

/** To follow a verdict's figures. */
export function correction({ judge }: Pick<Contrast, 'judge'>): string[] {
  if (!judge?.uncorrected || !judge.labelsAlone) return [];
  const [alone, labels] = [judge.uncorrected, judge.labelsAlone].map(
    ({ difference, interval }) => `${signed(difference)} (${range(interval)})`,
  );
  return [
    `Corrected with labels on ${counted(judge.labelled, 'question')}, kappa ${decimal(judge.kappa, 2)}. The judge alone gives ${alone}, and the labels alone ${labels}.`,
  ];
}

export function scorerTable({ scorers = [] }: Report): Block[] {
  type Scorer = (typeof scorers)[number];
  const any = (read: (scorer: Scorer) => unknown): boolean => scorers.some(read);
  const callsModel = any(({ modelCalls: calls }) => calls && calls.live + calls.replayed);
  if (!callsModel && !any(({ failed, stale, labelled }) => failed + stale + labelled)) return [];
  const columns: Record<string, (scorer: Scorer) => string> = {
    scorer: ({ name }) => name,
    '>failed': ({ failed }) => whole(failed),
    ...(any(({ stale }) => stale) && { '>stale': ({ stale }) => whole(stale) }),
    ...(any(({ labelled }) => labelled) && {
      '>labels': ({ labelled }) => whole(labelled),
      '>kappa': ({ kappa }) => decimal(kappa, 2),
    }),
    ...(callsModel && {
      '>live calls': ({ modelCalls }) => whole(modelCalls?.live),
      '>reused': ({ modelCalls }) => whole(modelCalls?.replayed),
      '>tokens': ({ tokens, models = [] }) =>
        `${models.some(({ uncounted }) => uncounted > 0) ? '≥' : ''}${tokens ? whole(tokens.input + tokens.output) : NONE}`,
    }),
    ...(any(({ cost }) => cost) && {
      '>cost': ({ cost }) => decimal(cost?.total),
      '>of it live': ({ cost }) => decimal(cost?.live),
    }),
  };
  return [
    table(scorers, columns),
    ...(callsModel ? [note("These calls are no part of any configuration's cost.")] : []),
  ];
}

/** How far apart the sides scored, or how badly a lone one did. */
function interestOf({ forecasts }: QuestionRow, { higherIsBetter }: Report): number {
  const scores = forecasts.flatMap(({ score }) => score ?? []);
  if (scores.length === 1) return (higherIsBetter ? -1 : 1) * (scores[0] as number);
  return scores.length === 0 ? 0 : Math.max(...scores) - Math.min(...scores);
}

/** A few of the reasons, on the questions that count most. The page and the JSON have them all. */
function someReasons(report: Report): Block[] {
  const explained = report.rows.filter(({ forecasts }) => forecasts.some(({ reasons }) => reasons));
  const shown = explained.toSorted((a, b) => interestOf(b, report) - interestOf(a, report)).slice(0, QUESTIONS_SHOWN);
  return shown.flatMap((row) => [
    note(`${row.question}: ${clip(oneLine(row.text), 160)}`),
    ...list(
      row.forecasts.flatMap((forecast) => {
        const said = Object.entries(forecast.reasons ?? {});
        const [scorer, reason] = said.find(([name]) => name === report.metric) ?? said[0] ?? [];
        if (reason === undefined) return [];
        const answer = answerIn(forecast);
        const quoted = answer === null ? '' : `, "${answerWords(answer, questionOfRow(row), 60)}"`;
        const score =
          scorer === report.metric && forecast.score !== null ? ` ${Number(forecast.score.toFixed(3))}` : '';
        return `${forecast.config}${quoted}: ${scorer}${score}. ${clip(oneLine(reason), 240)}`;
      }),
    ),
  ]);
}

export function scorerSections(report: Report): Block[] {
  return [...section('Scorers', scorerTable(report)), ...section("Some of the scorers' reasons", someReasons(report))];
}
