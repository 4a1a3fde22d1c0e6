import { type AnswerValue, sameAnswer } from '../../domain/answer.ts';
import { type Question, questionHash } from '../../domain/question.ts';
import type { Forecast, Run } from '../../domain/run.ts';
import type { Trial } from '../../domain/trial.ts';
import { aggregateAnswers } from '../../kinds/aggregate.ts';
import { kindOf } from '../../kinds/index.ts';
import { ensembleOf } from '../../kinds/members.ts';
import type { Aggregation } from '../../scoring/aggregation.ts';
import { groupBy } from '../../scoring/group-by.ts';

const shown = (answer: AnswerValue | null): string => JSON.stringify(answer).slice(0, 80);

/** What a forecast's rule makes of its members; undefined where that cannot be worked out again. */
function expectedAggregate(
  trials: Trial[],
  run: Run,
  id: string,
  current: Question | undefined,
): AnswerValue | null | undefined {
  const { aggregation } = run.factors;
  // A user's function is text in the file, and is never run. An imported aggregate was worked out elsewhere.
  if (aggregation.rule === 'function' || run.command === 'import') return undefined;
  const { members, size } = ensembleOf(trials, run.factors.members);
  const answers = members.flatMap(({ member, answer, confidence }) =>
    answer === null ? [] : { member, answer, confidence },
  );
  // Only a question's latest wording is kept. A probability needs none, but options and a range are part of it.
  const isCited = current !== undefined && questionHash(current) === run.citations.get(id)?.questionHash;
  const question = isCited ? current : { id, text: '' };
  if (!answers.every(({ answer }) => kindOf(question).fits(answer, question))) return undefined;
  return aggregateAnswers(aggregation as Aggregation, answers, size, question);
}

function faultOf(forecast: Forecast, trials: Trial[], run: Run, question: Question | undefined): string | undefined {
  const { factors } = run;
  const members = trials.filter(({ stage }) => stage === null).sort((a, b) => a.member - b.member);
  if (forecast.status === 'failed') return forecast.answer === null ? undefined : 'has an answer but failed';
  if (trials.some(({ status }) => status === 'failed')) return 'stands although one of its trials failed';
  if (members.length !== factors.members) return `has ${members.length} of its ${factors.members} members' trials`;
  const expected = expectedAggregate(members, run, forecast.question, question);
  if (expected !== undefined && !sameAnswer(expected, forecast.aggregate))
    return `has the aggregate ${shown(forecast.aggregate)}, but its trials give ${shown(expected)}`;
  const unfounded = forecast.stages.find(
    ({ stage, answer }) => !trials.some((trial) => trial.stage === stage && sameAnswer(trial.answer, answer)),
  );
  if (unfounded) return `differs from the trial of its stage ${JSON.stringify(unfounded.stage)}`;
  const last = forecast.stages.at(-1)?.answer ?? forecast.aggregate;
  if (forecast.status !== 'ok') return undefined;
  if (forecast.answer === null) return 'has lost its answer';
  return sameAnswer(forecast.answer, last) ? undefined : `is ${shown(forecast.answer)}, not ${shown(last)}`;
}

/** Each stored forecast of a finished run against the trials that it was made from. */
export function* forecastFaults(run: Run, questions: ReadonlyMap<string, Question>): Generator<string> {
  const placeOf = ({ question, repeat }: Forecast | Trial): string => `${JSON.stringify(question)}, repeat ${repeat}`;
  const trials = groupBy(run.trials, placeOf);
  for (const forecast of run.forecasts) {
    const fault = faultOf(forecast, trials.get(placeOf(forecast)) ?? [], run, questions.get(forecast.question));
    if (fault) yield `In run ${run.id} (${run.config}), the forecast of question ${placeOf(forecast)}, ${fault}`;
  }
}
