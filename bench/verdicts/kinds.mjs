// Simulated studies of each kind of question, in which both sides are equally good. Each goes through the commands'
// own comparison: answers are read, scored and paired as a pipeline's would be.
import { judge } from '../../build/analysis/contrast.js';
import { criterionOf } from '../../build/analysis/criterion.js';
import { scoreRuns } from '../../build/analysis/scored-run.js';
import { withKind } from '../../build/domain/question.js';
import { KINDS } from '../../build/kinds/index.js';
import { generator, isCalled } from './worlds.mjs';

const OPTIONS = ['a', 'b', 'c', 'd'];
const Z_90 = 1.2816;

function softmax(logits) {
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
  return logits.map((logit) => Math.exp(logit) / total);
}

function pick(chances, luck) {
  let below = 0;
  return chances.findIndex((chance, at) => {
    below += chance;
    return luck < below || at === chances.length - 1;
  });
}

/** Right on this share of questions, the hard ones being hard for both sides. */
const text = (cut) => (random) => {
  const difficulty = random.normal();
  const words = () => (random.uniform() < 0.5 ? 'one two other' : 'something else');
  return {
    kind: 'text',
    outcome: 'one two three',
    answer: (error) => (difficulty + error < cut * Math.SQRT2 ? 'One two three.' : words()),
  };
};

/** Each draws a question, and says how a side answers it given an error of its own, which is standard normal. */
export const WORLDS = {
  binary(random) {
    const logit = 1.2 * random.normal();
    const chance = (shift) => softmax([0, logit + shift])[1];
    return { kind: 'binary', outcome: Number(random.uniform() < chance(0)), answer: (error) => chance(0.6 * error) };
  },
  choice(random) {
    const logits = OPTIONS.map(() => 1.5 * random.normal());
    const answer = (error) => {
      const chances = softmax(logits.map((logit, at) => logit + 0.6 * (at === 0 ? error : random.normal())));
      return { probabilities: Object.fromEntries(OPTIONS.map((option, at) => [option, chances[at]])) };
    };
    return { kind: 'choice', options: OPTIONS, outcome: OPTIONS[pick(softmax(logits), random.uniform())], answer };
  },
  numeric(random) {
    const [centre, spread] = [50 + 15 * random.normal(), 8 * Math.exp(0.5 * random.normal())];
    const answer = (error) => {
      const [middle, reach] = [centre + 0.5 * spread * error, Z_90 * spread * Math.exp(0.3 * random.normal())];
      return { quantiles: { 0.1: middle - reach, 0.5: middle, 0.9: middle + reach } };
    };
    // One outcome in ten is a surprise, from three times the spread.
    const outcome = centre + spread * random.normal() * (random.uniform() < 0.1 ? 3 : 1);
    return { kind: 'numeric', range: { min: 0, max: 100, openBelow: true, openAbove: true }, outcome, answer };
  },
  mixed: (random) => WORLDS[['binary', 'choice', 'numeric'][pick([0.5, 0.25, 0.25], random.uniform())]](random),
  'text, 50% right': text(0),
  'text, 95% right': text(1.645),
  'text, 99% right': text(2.326),
};

function drawStudy(random, world, sizes) {
  const sides = ['a', 'b'].map((name) => ({ name, forecasts: [], calibration: null, reasons: [], warnings: [] }));
  const questions = sizes.flatMap((size, cluster) => {
    const shared = sides.map(() => random.normal());
    return Array.from({ length: size }, (_, at) => {
      const { answer, kind, ...fields } = world(random);
      const id = `${cluster}-${at}`;
      const question = withKind(
        { id, text: '', cluster: `${cluster}`, ...fields, ...KINDS[kind].readFields(fields) },
        kind,
      );
      for (const [side, { forecasts }] of sides.entries()) {
        const returned = answer(Math.SQRT1_2 * (shared[side] + random.normal()));
        forecasts.push({ question: id, repeat: 0, status: 'ok', answer: KINDS[kind].readAnswer(returned, question) });
      }
      return question;
    });
  });
  return { sides, questions };
}

/** By metric, the share of studies that call one side better. Half of a side's error is shared within a cluster. */
export function falseVerdicts(name, metrics, sizes, studies, seed = 1) {
  const random = generator(seed);
  const criteria = metrics.map((metric) => criterionOf({ metric }, { kind: 'mixed' }, 'bench'));
  const relation = { changed: [], reasons: [], warnings: [] };
  const called = metrics.map(() => 0);
  for (let study = 0; study < studies; study++) {
    const { sides, questions } = drawStudy(random, WORLDS[name], sizes);
    const [baseline, candidate] = scoreRuns(sides, questions, 'invalid');
    for (const [at, criterion] of criteria.entries()) {
      const [contrast] = judge([{ baseline, candidate, relation }], criterion);
      called[at] += Number(isCalled(contrast));
    }
  }
  return called.map((count) => count / studies);
}
