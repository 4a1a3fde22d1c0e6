import { type Exchange, TOP_UP } from '../../domain/exchange.ts';
import type { HeaderMap, HttpRequest } from '../../domain/http.ts';
import { sameJson } from '../../domain/json.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import { isVariant, type Variant, variantOf } from '../../evidence/variant.ts';
import type { RespondOptions } from '../responder.ts';
import { unconditional } from './conditional.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import type { ServedTrial, Serving, TrialRequest } from './serving.ts';
import { TrialState } from './trial-state.ts';

/** One of a trial's requests, as those after it count it. */
interface Turn {
  headers: HeaderMap;
  failed: boolean;
}

export interface PlacedRequest extends TrialRequest {
  /** What may go live, as far as this request is concerned. */
  live: Serving['live'];
  turn: Turn;
}

/** Works out where each request of a trial belongs in the recording: its key, sample and variant, and its turn. */
export class RequestPlacer {
  readonly state: TrialState;
  readonly #live: Serving['live'];
  readonly #question: QuestionTraffic;
  readonly #trial: ServedTrial;
  /** By sample and key. */
  readonly #asked = new Map<string, Turn[]>();

  constructor(live: Serving['live'], question: QuestionTraffic, trial: ServedTrial) {
    this.state = new TrialState(live, question, trial);
    this.#live = live;
    this.#question = question;
    this.#trial = trial;
  }

  /** A promise only where it must wait: a replay's requests take their turns in the order that they were made. */
  place(
    raw: HttpRequest,
    inspected: InspectedRequest,
    options: RespondOptions,
  ): PlacedRequest | Promise<PlacedRequest> {
    const { seen, sample, live } = this.state.claim(inspected) ?? {
      seen: inspected,
      sample: inspected.kind === 'model' ? this.#trial.sample : '',
      live: this.#live,
    };
    const variant = seen.kind === 'model' ? undefined : this.#variantOf(seen);
    if (variant instanceof Promise) return variant.then(() => this.place(raw, inspected, options));

    const earlier = this.#asked.get(sample + seen.key) ?? [];
    const attempt = earlier.length;
    const occurrence = earlier.filter(
      ({ headers, failed }) => !failed && (!variant || isVariant(variant, headers)),
    ).length;
    const turn = { headers: seen.request.headers, failed: false };
    earlier.push(turn);
    this.#asked.set(sample + seen.key, earlier);
    return {
      raw: unconditional(raw),
      seen,
      slot: { sample, key: seen.key, variant },
      options,
      live,
      attempt,
      occurrence,
      turn,
    };
  }

  #answers({ key }: InspectedRequest): Exchange[] {
    const under = (sample: string): Exchange[] => this.#question.exchanges({ sample, key });
    return [...under(''), ...under(TOP_UP)].filter(({ failure }) => failure === null);
  }

  /** Until the first answer says what it varies with, a request that differs from that one in any header waits for it. */
  #variantOf(seen: InspectedRequest): Variant | Promise<unknown> {
    const { headers } = seen.request;
    const answers = this.#answers(seen);
    const matching = {
      also: this.#question.inspector.matchHeaders,
      ignored: seen.noise,
      exactly: this.#live === 'all',
    };
    const variant = variantOf(headers, answers, matching);
    if (answers.length > 0) return variant;
    const [first] = ['', TOP_UP].flatMap((sample) => this.#question.pendingCalls({ sample, key: seen.key, variant }));
    return first && !sameJson(first.headers, headers) ? first : variant;
  }
}
