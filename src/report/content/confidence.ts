import type { QuestionRow } from '../../analysis/comparison.ts';
import type { ConfigSummary } from '../../analysis/config-summary.ts';
import { kindOf } from '../../kinds/index.ts';
import { type Claim, confidenceBias } from '../../scoring/confidence-bias.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { clamp } from '../../scoring/log-odds.ts';
import { sum } from '../../scoring/moments.ts';
import { counted, percent } from '../figures.ts';
import { answerIn, questionOfRow, scoreIn } from './answers.ts';
import { forecastOf } from './contributions.ts';

const CENTRAL = { low: 0.1, high: 0.9 };

/** That the likeliest outcome will be the one. A forecast with two favourites claims nothing. */
function favourite(chances: number[], happened: number): Claim | undefined {
  const chance = Math.max(...chances);
  if (chances.indexOf(chance) !== chances.lastIndexOf(chance)) return undefined;
  return { chance, held: Number(chances[happened] === chance) };
}

/** That the outcome will fall in the central interval. It is known only to its step, of which a part may lie there. */
function centralInterval(chances: number[], happened: number): Claim {
  const from = sum(chances.slice(0, happened));
  const step = chances[happened] ?? 0;
  const shareUpTo = (level: number): number => (step > 0 ? clamp((level - from) / step, 0, 1) : Number(level >= from));
  return { chance: CENTRAL.high - CENTRAL.low, held: shareUpTo(CENTRAL.high) - shareUpTo(CENTRAL.low) };
}

function claimOf(row: QuestionRow, config: string): Claim[] {
  const [question, forecast] = [questionOfRow(row), forecastOf(row, config)];
  const [{ distribution }, answer] = [kindOf(question), answerIn(forecast)];
  const isScored = forecast?.status === 'ok' && scoreIn(forecast) !== null;
  if (!distribution || !isScored || answer === null || row.outcome === null) return [];
  const read = row.kind === 'numeric' ? centralInterval : favourite;
  const claim = read(distribution.chances(answer, question), distribution.indexOf(row.outcome, question));
  return claim ? [{ ...claim, cluster: row.cluster }] : [];
}

/** Whether a configuration is over- or under-confident: in its favourites, and in its intervals for numbers. */
export function confidenceSentences(rows: QuestionRow[], { name, repeats }: ConfigSummary): string[] {
  return [...groupBy(rows, ({ kind }) => kind === 'numeric')].flatMap(([isNumeric, some]) => {
    const claims = some.flatMap((row) => claimOf(row, name));
    const found = confidenceBias(claims);
    if (!found) return [];
    const [said, held] = [
      percent(found.meanChance),
      `${percent(found.hitRate)} of ${counted(claims.length, 'question')}`,
    ];
    const figures = isNumeric
      ? `its ${said} intervals held the outcome on ${held}`
      : `it gave its favourite outcome ${said} on average, and was right on ${held}`;
    const over = repeats > 1 ? 'with its repeats averaged, ' : '';
    return found.bias
      ? `${name} is ${found.bias}-confident: ${over}${figures}.`
      : `${name} is not clearly over- or under-confident: ${over}${figures}, which chance can explain.`;
  });
}
