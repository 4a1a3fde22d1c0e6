import type { ChoiceAnswer } from '../../domain/answer.ts';
import { groupBy } from '../../scoring/group-by.ts';
import { levelsOf } from '../../scoring/levels.ts';
import { calibrationError, equalWidthBins } from '../../scoring/reliability.ts';
import type { AnsweredQuestion, KindSummary } from '../summary.ts';
import { optionsOf } from './options.ts';

/** An option gets a curve of its own once this many questions have it. */
const FEWEST_QUESTIONS = 10;
const MOST_CURVES = 6;

interface OptionForecast {
  option: string;
  probabilities: number[];
  happened: number;
}

/** Each question weighs the same however often it was repeated. */
function curve(option: string | null, forecasts: OptionForecast[]): NonNullable<KindSummary['reliability']>[number] {
  const each = (value: (forecast: OptionForecast) => number): number[] =>
    forecasts.flatMap((forecast) => forecast.probabilities.map(() => value(forecast)));
  const levels = levelsOf(
    forecasts.flatMap(({ probabilities }) => probabilities),
    each(({ happened }) => happened),
    each(({ probabilities }) => 1 / probabilities.length),
  );
  const bins = equalWidthBins(levels, 10);
  return { option, ece: calibrationError(bins), bins };
}

export function summariseChoices(
  answered: readonly AnsweredQuestion<ChoiceAnswer>[],
): Pick<KindSummary, 'reliability'> {
  const all = answered.flatMap(({ question, answers }) =>
    optionsOf(question).map((option) => ({
      option,
      probabilities: answers.map(({ probabilities }) => probabilities[option] as number),
      happened: Number(question.outcome === option),
    })),
  );
  const shared = [...groupBy(all, ({ option }) => option)]
    .filter(([, forecasts]) => forecasts.length >= FEWEST_QUESTIONS)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_CURVES);
  return { reliability: [curve(null, all), ...shared.map(([option, forecasts]) => curve(option, forecasts))] };
}
