import type { ChoiceAnswer } from '../../domain/answer.ts';
import { isRecord } from '../../domain/json.ts';
import { sum } from '../../scoring/moments.ts';
import type { Distribution, QuestionKind } from '../kind.ts';
import { logScores } from '../log-scores.ts';
import { combineLogs, LOG_RULES, meanOfLists, normalised, POINTWISE_RULES, pointwise } from '../pools.ts';
import { optionsOf, readOption, readOptions } from './options.ts';
import { readProbabilities } from './read-probabilities.ts';
import { summariseChoices } from './summary.ts';

const choiceDistribution: Distribution<ChoiceAnswer> = {
  outcomes: optionsOf,
  indexOf: (outcome, question) => optionsOf(question).indexOf(outcome as string),
  chances: ({ probabilities }, question) => optionsOf(question).map((option) => probabilities[option] as number),
  evenChances: (question) => optionsOf(question).map((_, __, { length }) => 1 / length),
  fromChances: (chances, question) => ({
    probabilities: Object.fromEntries(optionsOf(question).map((option, at) => [option, chances[at] as number])),
  }),
};
const { indexOf, chances, evenChances, fromChances } = choiceDistribution;

export const choice: QuestionKind<ChoiceAnswer> = {
  name: 'choice',
  readFields: ({ options }) => ({ options: readOptions(options) }),
  readOutcome: (value, question) => readOption(value, optionsOf(question)),
  readAnswer: (returned, question) => fromChances(readProbabilities(returned, optionsOf(question)), question),
  fits(answer, question) {
    const given = isRecord(answer) ? answer.probabilities : undefined;
    const options = optionsOf(question);
    return (
      isRecord(given) &&
      Object.keys(given).length === options.length &&
      options.every((one) => Object.hasOwn(given, one))
    );
  },

  rules: [...POINTWISE_RULES, ...LOG_RULES],
  combine(rule, members, question) {
    if (LOG_RULES.includes(rule.name)) return combineLogs(choiceDistribution, rule, members, question);
    const pooled = pointwise(rule, members, (answer) => chances(answer, question));
    if (!pooled) return null;
    // Members that are each sure of another option have a median of 0 for all.
    if (sum(pooled) === 0)
      return choice.typical(
        members.map(({ answer }) => answer),
        question,
      );
    return fromChances(Math.abs(sum(pooled) - 1) < 1e-12 ? pooled : normalised(pooled), question);
  },

  metrics: {
    /** Brier's own: the squared errors summed over the options, from 0 to 2. */
    brier(answer, question) {
      const all = chances(answer, question);
      const squares = sum(all.map((chance) => chance ** 2));
      return (outcome) => Math.max(0, squares - 2 * (all[indexOf(outcome, question)] as number) + 1);
    },
    ...logScores(choiceDistribution, { baseline: (question) => 100 / Math.log(optionsOf(question).length), peer: 100 }),
  },
  noOpinion: (question) => fromChances(evenChances(question), question),
  noOpinionIs: 'even odds on every option',
  certainAndWrong(outcome, question) {
    const wrong = optionsOf(question).find((option) => option !== outcome);
    return fromChances(
      optionsOf(question).map((option) => Number(option === wrong)),
      question,
    );
  },
  distribution: choiceDistribution,
  summarise: summariseChoices,

  typical: (answers, question) => fromChances(meanOfLists(answers.map((one) => chances(one, question))), question),
  describe({ probabilities }) {
    const [option, chance] = Object.entries(probabilities).reduce((top, next) => (next[1] > top[1] ? next : top));
    return `${option} (${chance.toFixed(2)})`;
  },
  describeOutcome: String,
  bars: (question) => ({
    labels: optionsOf(question),
    happened: indexOf(question.outcome ?? '', question),
    heights: (answer) => chances(answer, question),
  }),
};
