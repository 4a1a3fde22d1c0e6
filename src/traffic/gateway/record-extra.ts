import { type Exchange, RECHECK } from '../../domain/exchange.ts';
import type { HttpRequest } from '../../domain/http.ts';
import type { RespondOptions } from '../responder.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { Recorder } from './recorder.ts';
import { guardedCall, type ServedTrial } from './serving.ts';

export interface ExtraContext {
  question: QuestionTraffic;
  recorder: Recorder;
  trial: ServedTrial;
}

/** Records a request of our own. The trial's guards judge it, without it counting against the trial. */
export async function recordExtra(
  { question, recorder, trial }: ExtraContext,
  raw: HttpRequest,
  sample = '',
  options: RespondOptions = {},
): Promise<Exchange | undefined> {
  const seen = question.inspector.inspect(raw, () => new Date());
  const slot = { sample, key: seen.key };
  const answers = question.exchanges(slot).filter(({ failure }) => failure === null).length;
  // Anything else is recorded once.
  const occurrence = sample === RECHECK ? answers : 0;
  const admission = await trial.makeGuard?.().admit(guardedCall(seen, occurrence === answers));
  if (admission?.refusal) return undefined;
  // No trial makes attempt -1, so a failure here is never reproduced.
  return (await recorder.obtain({ raw, seen, slot, options, attempt: -1, occurrence })).exchange;
}
