import { InputError } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { PROBABILITY_RULES } from '../../scoring/aggregation.ts';
import { LOSS } from '../../scoring/loss.ts';
import { mean } from '../../scoring/moments.ts';
import { isProbability } from '../../scoring/sample.ts';
import { type Distribution, type QuestionKind, show, wrongAnswer } from '../kind.ts';
import { logScores } from '../log-scores.ts';

const distribution: Distribution<number> = {
  outcomes: () => [0, 1],
  indexOf: Number,
  chances: (probability) => [1 - probability, probability],
  evenChances: () => [0.5, 0.5],
  fromChances: ([, yes]) => yes as number,
};

const { baseline, peer } = logScores(distribution, { baseline: () => 100 / Math.LN2, peer: 100 });

const KIND_BY_FIELD = { probabilities: 'choice', cdf: 'numeric', quantiles: 'numeric', answer: 'text' };

/** Binary is the default, so an answer of another kind most likely means that the scenario names none. */
function otherKindHint(returned: unknown): string {
  const isText = typeof returned === 'string' && Number.isNaN(Number.parseFloat(returned));
  const fields = isRecord(returned) ? returned : {};
  const kind = isText ? 'text' : Object.entries(KIND_BY_FIELD).find(([field]) => field in fields)?.[1];
  return kind ? ` If the question is not yes or no, set kind: '${kind}'.` : '';
}

export const binary: QuestionKind<number> = {
  name: 'binary',
  readFields: () => ({}),
  readOutcome(value) {
    if (value === 0 || value === 1) return value;
    const fix = 'Write 1 or 0 (or yes or no), or leave it empty while the question is unresolved.';
    throw new InputError(`the outcome ${show(value)} is neither yes nor no. ${fix}`);
  },
  readAnswer(returned) {
    const probability = isRecord(returned) ? returned.probability : returned;
    if (isProbability(probability)) return probability;
    throw wrongAnswer(
      isRecord(returned) && probability !== undefined ? `the probability ${show(probability)}` : show(returned),
      `Return a number from 0 to 1, { probability, rationale } or { abstain: reason }.${otherKindHint(returned)}`,
    );
  },
  fits: (answer) => typeof answer === 'number',

  rules: PROBABILITY_RULES,
  combine: (rule, members) =>
    rule.combine(members.map(({ member, confidence, answer }) => ({ member, confidence, probability: answer }))),

  metrics: {
    brier: (probability) => (outcome) => LOSS.brier(probability, outcome as number),
    log: (probability) => (outcome) => LOSS.log(probability, outcome as number),
    baseline,
    peer,
  },
  noOpinion: () => 0.5,
  noOpinionIs: '0.5',
  certainAndWrong: (outcome) => 1 - (outcome as number),
  distribution,

  typical: mean,
  describe: (probability) =>
    probability > 0 && probability < 0.0005 ? probability.toExponential(1) : probability.toFixed(3),
  describeOutcome: (outcome) => (outcome === 1 ? 'yes' : 'no'),
};
