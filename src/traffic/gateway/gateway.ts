import type { Exchange } from '../../domain/exchange.ts';
import type { TrialGuard } from '../../domain/guard.ts';
import type { HttpRequest } from '../../domain/http.ts';
import type { Usage } from '../../domain/provider.ts';
import type { LoggedRequest } from '../../domain/run.ts';
import { type Reply, type RespondOptions, refusal } from '../responder.ts';
import { DocumentFilter } from './document-filter.ts';
import { explainMiss, nameOfRequest } from './explain-miss.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import { recordedAnswer } from './recorded-answer.ts';
import { type Recorded, Recorder } from './recorder.ts';
import { RequestLog } from './request-log.ts';
import { guardedCall, type ServedTrial, type Serving, type TrialRequest } from './serving.ts';
import { storedReply } from './stored-reply.ts';
import { widen } from './widen.ts';

interface TrialHooks {
  guard: TrialGuard | undefined;
  abandoned(): AbortSignal;
  /** Holds the trial open for work that no client is waiting on. */
  background(work: Promise<unknown>): void;
}

/** Decides how each request of one trial is answered: from the recording, from the pool, live, or not at all. */
export class Gateway {
  readonly log = new RequestLog();
  readonly #serving: Serving;
  readonly #question: QuestionTraffic;
  readonly #trial: ServedTrial;
  readonly #hooks: TrialHooks;
  readonly #recorder: Recorder;
  readonly #filter: DocumentFilter;
  /** By key. */
  readonly #counts = new Map<string, { attempts: number; failures: number }>();

  constructor(serving: Serving, question: QuestionTraffic, trial: ServedTrial, hooks: TrialHooks) {
    this.#serving = serving;
    this.#question = question;
    this.#trial = trial;
    this.#hooks = hooks;
    this.#recorder = new Recorder(serving, question, trial, hooks.abandoned);
    this.#filter = new DocumentFilter(question, hooks.guard, serving.dropsLateDocuments ? trial.asOf : undefined);
  }

  /** `onRelay` gets a live stream's reply early; the result still waits for the stream's end. */
  async serve(raw: HttpRequest, options: RespondOptions, onRelay: (reply: Reply) => void): Promise<Reply> {
    const { live } = this.#serving;
    const seen = this.#question.inspector.inspect(raw, () =>
      live === 'all' ? new Date() : this.#question.capturedAt(),
    );
    const entry = this.log.open(seen);
    const count = this.#counts.get(seen.key) ?? { attempts: 0, failures: 0 };
    this.#counts.set(seen.key, count);
    const slot = { sample: seen.kind === 'model' ? this.#trial.sample : '', key: seen.key };
    const request: TrialRequest = {
      raw,
      seen,
      slot,
      options,
      attempt: count.attempts,
      occurrence: count.attempts++ - count.failures,
    };

    const { mode } = this.#trial;
    const isSynthesised = seen.kind === 'search' && mode !== 'exact' && mode !== 'pool';
    const recorded = isSynthesised ? undefined : recordedAnswer(this.#question, this.#trial, request, live);
    // Counted before any wait, so that which answer the next request gets does not depend on timing.
    if (recorded?.failure) count.failures++;
    const goesLive = !recorded && !isSynthesised && (live === 'all' || (live === 'models' && seen.kind === 'model'));

    const { guard } = this.#hooks;
    const admission =
      guard && (await guard.admit(guardedCall(seen, goesLive && !this.#recorder.isAlreadyPending(request))));
    if (admission?.refusal !== undefined) return refusal(admission.refusal, 403);
    let usage: Usage | null = null;
    try {
      if (this.#question.hasConflictingGuess(seen.key, seen.guessed)) return this.#refuseGuess(request, entry);
      if (!recorded && !goesLive) return await this.#fromPoolOrMiss(request, entry);
      const result = await this.#obtain(request, recorded, onRelay);
      if (!recorded && result.exchange.failure) count.failures++;
      if (this.#question.recording.committing) await this.#question.recording.committing;
      usage = result.exchange.model?.usage ?? null;
      this.#logAnswer(request, entry, result);
      const replacement = this.#filter.mayWithhold
        ? await this.#filter.replacement(seen, result.exchange, entry)
        : undefined;
      return replacement ?? (await result.reply());
    } finally {
      admission?.settle?.(usage);
    }
  }

  #obtain(
    request: TrialRequest,
    recorded: Exchange | undefined,
    onRelay: (reply: Reply) => void,
  ): Recorded | Promise<Recorded> {
    if (!recorded) {
      const buffers = request.seen.kind === 'http' && this.#hooks.guard?.screen !== undefined;
      return this.#recorder.obtain(request, buffers ? {} : { onRelay });
    }
    if (recorded.kind === 'token' && this.#serving.live === 'all') return this.#recorder.renewToken(request, recorded);
    return {
      exchange: recorded,
      live: false,
      reply: () => storedReply(this.#question.recording, recorded, request.options.signal),
    };
  }

  #logAnswer(request: TrialRequest, entry: LoggedRequest, { exchange, live }: Recorded): void {
    const { seen } = request;
    this.log.answered(entry, exchange, live);
    if (exchange.unreadable)
      this.log.report({
        kind: 'unreadable',
        message: `The reply to ${nameOfRequest(seen)} adds nothing to the pool: ${exchange.unreadable}`,
      });
    if (seen.kind === 'model' && (seen.call.searchesWeb || exchange.model?.providerSearches.length)) {
      const message = `The provider of ${seen.call.model ?? 'its model'} searches the live web itself, which cannot be frozen. Search from the pipeline instead, or set \`allowProviderSearch: true\`.`;
      this.log.report({ kind: 'provider-search', message });
    }
    if (this.#serving.widen && this.#serving.live === 'all') {
      const context = { question: this.#question, recorder: this.#recorder, trial: this.#trial };
      this.#hooks.background(widen(context, request, exchange, this.#serving.widen));
    }
  }

  async #fromPoolOrMiss(request: TrialRequest, entry: LoggedRequest): Promise<Reply> {
    const { seen, slot } = request;
    const { mode } = this.#trial;
    const pooled = mode !== 'exact' && 'lookup' in seen ? await this.#filter.fromPool(seen, mode, entry) : undefined;
    if (pooled && 'status' in pooled) return pooled;
    const why = pooled?.missing ?? explainMiss(this.#question, seen, slot.sample);
    if (seen.kind === 'model') {
      return this.#miss(entry, 'stale', `A call to ${seen.call.model ?? 'the model'} is not in the recording. ${why}`);
    }
    return this.#miss(entry, 'missed', `The recording has no answer to ${nameOfRequest(seen)}. ${why}`);
  }

  /** Serving it would give one record's answer for another. */
  #refuseGuess({ seen }: TrialRequest, entry: LoggedRequest): Reply {
    const names = seen.guessed.map((pair) => JSON.stringify(pair.replace(/=.*/s, ''))).join(', ');
    return this.#miss(
      entry,
      seen.kind === 'model' ? 'stale' : 'missed',
      `${nameOfRequest(seen)} was made with two values of ${names}, which looks like a credential and so is not recorded. ` +
        'If it is one, list it in `redact.names`; if it selects what is returned, list it in `redact.keep`.',
    );
  }

  #miss(entry: LoggedRequest, served: 'missed' | 'stale', message: string): Reply {
    entry.served = served;
    this.log.report({ kind: served === 'stale' ? 'stale' : 'miss', message });
    return refusal(message);
  }
}
