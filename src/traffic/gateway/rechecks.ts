import { ExactNumber, parseExact, stringifyExact } from '../../domain/exact-json.ts';
import { type Exchange, RECHECK } from '../../domain/exchange.ts';
import { type HttpRequest, parseRequest } from '../../domain/http.ts';
import { isRecord } from '../../domain/json.ts';
import { LIMITS } from '../../domain/limits.ts';
import { HOUR } from '../../domain/time.ts';
import { REDACTED } from '../../evidence/credential-names.ts';
import type { Recording } from '../../store/recording.ts';
import { rechecksBetween } from '../../store/top-ups.ts';
import { type ExtraContext, recordExtra } from './record-extra.ts';
import type { TrialRequest } from './serving.ts';

const SAME_TIME_MS = LIMITS.sameTimeHours * HOUR;

function unredacted(recorded: unknown, live: unknown): unknown {
  if (recorded === REDACTED) return live;
  if (!isRecord(recorded) || recorded instanceof ExactNumber || !isRecord(live)) return recorded;
  return Object.fromEntries(Object.entries(recorded).map(([name, value]) => [name, unredacted(value, live[name])]));
}

/** A recorded request has lost its credentials, so it borrows those of a live one to the same service. */
function withCredentials(recorded: HttpRequest, live: HttpRequest): HttpRequest {
  const [old, now] = [parseRequest(recorded), parseRequest(live)];
  const url = new URL(recorded.url);
  for (const [name, value] of old.url.searchParams) {
    if (value === REDACTED) url.searchParams.set(name, now.url.searchParams.get(name) ?? '');
  }
  const isRedacted = old.json !== undefined && recorded.body.includes(REDACTED);
  const exact = (): unknown => parseExact(recorded.body.toString()) ?? old.json;
  const body = isRedacted ? Buffer.from(stringifyExact(unredacted(exact(), now.json))) : recorded.body;
  const { 'content-length': _, ...headers } = live.headers;
  return { method: recorded.method, url: url.href, headers, body };
}

/** While a top-up goes live, this asks a few recorded searches again, to measure how far the web has moved. */
export class Rechecks {
  readonly #asked: Pick<Exchange, 'question' | 'key'>[];
  readonly #mostForAQuestion: number;

  constructor(recording: Recording, questions: number) {
    // Those of an interrupted top-up still count.
    this.#asked = rechecksBetween(recording, new Date(Date.now() - SAME_TIME_MS), new Date());
    this.#mostForAQuestion = Math.ceil(LIMITS.rechecks / questions);
  }

  /** `search` is one that the trial has made, which shows how to reach its provider. */
  async askOne(context: ExtraContext, { raw, seen, options }: TrialRequest): Promise<void> {
    const { question } = context;
    const asked = this.#asked.filter((one) => one.question === question.id);
    if (this.#asked.length >= LIMITS.rechecks || asked.length >= this.#mostForAQuestion) return;
    if (options.live && !options.resend) return;
    const service = options.live ? seen.request.url.href : `${seen.request.url.origin}/`;
    const due = question
      .lookups()
      .find(
        ({ kind, url, key, capturedAt }) =>
          kind === 'search' &&
          url.startsWith(service) &&
          Date.now() - Date.parse(capturedAt) > SAME_TIME_MS &&
          !asked.some((one) => one.key === key),
      );
    if (!due) return;
    this.#asked.push(due);
    const request = withCredentials(question.recording.exchanges.request(due), raw);
    const { resend } = options;
    await recordExtra(context, request, RECHECK, resend ? { live: (signal) => resend(request, signal) } : {});
  }
}
