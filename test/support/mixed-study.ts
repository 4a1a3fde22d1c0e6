import { services, study } from './study.ts';

export const OPTIONS = ['red', 'green', 'blue'];
const RANGE = { min: 0, max: 100, openAbove: true };

/** One of each kind in turn. From a question's `turn`, `answerTo` knows its outcome. */
export const mixedQuestions = (count, kinds = ['binary', 'choice', 'numeric', 'text']) =>
  Array.from({ length: count }, (_, at) => {
    const kind = kinds[at % kinds.length];
    const turn = Math.floor(at / kinds.length);
    const own = {
      binary: { outcome: turn % 2 },
      choice: { options: OPTIONS, outcome: OPTIONS[turn % 3] },
      numeric: { range: RANGE, outcome: 20 + turn },
      text: { outcome: [`city ${turn}`, 'elsewhere'] },
    };
    return { id: `q${at}`, text: `Question ${at}?`, kind, turn, ...own[kind] };
  });

/** An answer that is the better the nearer `skill` is to 1. */
export function answerTo({ kind, turn }, skill) {
  if (kind === 'binary') return turn % 2 ? skill : 1 - skill;
  if (kind === 'text') return (turn % 10) / 10 < skill ? `The City ${turn}.` : 'a village';
  if (kind === 'choice') {
    const chances = OPTIONS.map((option, at) => [option, at === turn % 3 ? skill : (1 - skill) / 2]);
    return { probabilities: Object.fromEntries(chances) };
  }
  const middle = 20 + turn + 40 * (1 - skill);
  return { quantiles: { 0.1: middle - 10, 0.5: middle, 0.9: middle + 10 } };
}

/** A study whose pipeline searches, asks a model, and then answers with `params.skill`. */
export async function mixedStudy({ answer = answerTo, ...scenario } = {}) {
  const { search, chat, evidence, ...servers } = await services();
  const pipeline = async ({ question, config, member }) => {
    await search(question.text);
    await chat(`${config.prompt} ${question.text}`);
    return answer(question, (config.params.skill ?? 0.5) - 0.01 * (member + (question.turn % 3)), member);
  };
  const base = { kind: 'mixed', questions: mixedQuestions(4), configs: { base: {} }, pipeline, evidence, ...scenario };
  const made = study(base);
  const configs = Object.keys(base.configs);
  return {
    ...made,
    ...servers,
    record: (more = {}, options = {}) => made.record(more, { configs, ...options }),
    scenario: (more = {}) => ({ ...base, recording: made.recording, ...more }),
  };
}
