import { InputError } from '../domain/errors.ts';
import { KIND, type KindName, type Question, type VisibleQuestion } from '../domain/question.ts';
import type { Forecast } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { LoggedRequest, Trial } from '../domain/trial.ts';
import { makeForecast } from '../engine/forecast.ts';
import { failedResult, readResult } from '../engine/read-result.ts';
import { trialIdentity } from '../history/trial-key.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { describeThrown } from '../scenario/thrown-at.ts';
import { readQuestions } from '../tables/read-questions.ts';
import type { Observation } from '../traffic/observe/observation.ts';
import { type CapturedExchange, redactedTraffic } from './redacted-traffic.ts';

/** What is being captured: one configuration of a scenario. */
export interface Subject {
  scenario: LoadedScenario;
  config: ResolvedConfig;
  /** Redacted, as a run stores them. */
  factors: Factors;
}

export interface FinishedCall {
  question: VisibleQuestion;
  observation: Observation;
  startedAt: string;
  durationMs: number;
  ending: { returned: unknown } | { thrown: unknown };
}

/** Plain data without credentials, ready to cross to the thread that stores it. */
export interface CapturedTrial {
  question: Question;
  /** Beside it, since a symbol does not cross between threads. */
  kind: KindName | undefined;
  trial: Trial;
  forecast: Forecast;
  requests: LoggedRequest[];
  exchanges: CapturedExchange[];
  startedAt: string;
  durationMs: number;
}

export async function capturedTrial(
  { scenario, config, factors }: Subject,
  call: FinishedCall,
): Promise<CapturedTrial> {
  const { observation, ending, startedAt, durationMs } = call;
  if (observation.fault) throw new InputError(observation.fault);
  const { inspector } = scenario;
  const { questions } = await readQuestions([call.question], 'its question', { kind: scenario.settings.kind });
  const question = questions[0] as Question;
  const result =
    'thrown' in ending
      ? failedResult(`The pipeline threw: ${describeThrown(ending.thrown)}`)
      : readResult(ending.returned, question, 'The pipeline');
  const { exchanges, log } = await redactedTraffic(observation, inspector, trialIdentity(factors, 0, 0, null));
  const failure = result.status === 'failed' ? undefined : (log.failureOfAll('search') ?? log.failureOfAll('model'));
  if (failure)
    log.report({ kind: 'starved', message: `It answered although its searches or its model failed (${failure}).` });
  const { problems, ...counts } = log.close();
  const { scrubber } = inspector.secrets;
  const place = { id: 0, question: question.id, repeat: 0, member: 0, stage: null };
  const trial: Trial = { ...place, ...counts, ...scrubber.json({ ...result, problems }) };
  const { forecast } = await makeForecast(config, question, 0, async () => trial);
  return {
    question: scrubber.json(question),
    kind: question[KIND],
    trial,
    forecast,
    requests: log.requests,
    exchanges,
    startedAt,
    durationMs,
  };
}
