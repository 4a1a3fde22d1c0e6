import type { Exchange } from '../../domain/exchange.ts';
import { sha256 } from '../../domain/hash.ts';
import type { LoggedRequest, Problem } from '../../domain/trial.ts';
import { isOnHost } from '../../evidence/hosts.ts';
import type { InspectedRequest } from '../../evidence/request-role.ts';
import {
  asStateful,
  collectionOf,
  collectionsOpenedBy,
  conversationOf,
  startsContainer,
} from '../../evidence/server-state.ts';
import { StoredObjects } from '../../providers/models/stored-objects.ts';
import { samplesUnder } from '../../store/samples.ts';
import { nameOf } from './explain-miss.ts';
import type { QuestionTraffic } from './question-traffic.ts';
import { isRetried } from './recorded-answer.ts';
import type { ServedTrial, Serving } from './serving.ts';

/** All the calls of one trial that depend on what a server kept for it. They are filed under a sample of their own. */
interface Branch {
  sample: string;
  /** Those of an earlier trial, which this one replays; undefined where it makes its own. */
  recorded: Exchange[] | undefined;
}

const short = (text: string): string => sha256(text).slice(0, 12);

/**
 * A trial's threads, conversations, files and background jobs. An answer there depends on all the calls before it, and
 * a recorded thread cannot be taken up again. So a trial replays one earlier trial's calls whole, or makes all its own.
 */
export class TrialState {
  readonly #live: Serving['live'];
  readonly #question: QuestionTraffic;
  readonly #trial: ServedTrial;
  /** By origin. */
  readonly #opened = new Map<string, Set<string>>();
  #objects: StoredObjects | undefined;
  /** Null where the recording has these calls as plain ones, as format 1 and imports do. */
  #branch: Branch | null | undefined;

  constructor(live: Serving['live'], question: QuestionTraffic, trial: ServedTrial) {
    this.#live = live;
    this.#question = question;
    this.#trial = trial;
  }

  /** The request as a model call of this trial's branch; undefined for one that depends on no state. */
  claim(seen: InspectedRequest): { seen: InspectedRequest; sample: string; live: Serving['live'] } | undefined {
    if (this.#branch === null || !this.#dependsOnState(seen)) return undefined;
    this.#branch ??= this.#choose(seen);
    if (!this.#branch) return undefined;
    this.#objects ??= new StoredObjects();
    const { sample, recorded } = this.#branch;
    return { seen: asStateful(seen, this.#objects), sample, live: recorded ? 'nothing' : 'all' };
  }

  /** Why a request may not go live: other trials would write to the same conversation. */
  objection({ request }: InspectedRequest): string | undefined {
    const conversation = conversationOf(request);
    if (!conversation || this.#opened.get(request.url.origin)?.has(conversation.collection)) return undefined;
    if (this.#question.inspector.statefulHosts.some((host) => isOnHost(request.url, host))) return undefined;
    return `It adds to ${conversation.id}, which this trial did not create, so trials would read each other's messages. Create one in each trial.`;
  }

  /** Gives up a branch that the trial has strayed from, and says what to do. */
  abandon(): string {
    const [first] = this.#branch?.recorded ?? [];
    if (this.#live === 'nothing' || !first) return '';
    if (!first.retried) this.#question.recording.exchanges.markRetried(first.id);
    first.retried = true;
    return ' What the server kept for the recorded trial cannot be continued. Run this command again, and the trial starts anew.';
  }

  /** Once the trial has ended: a recorded write that it left out, although it was served what came after. */
  problemsAtEnd(requests: readonly LoggedRequest[]): Problem[] {
    const recorded = this.#branch?.recorded;
    if (!recorded) return [];
    const served = new Set(requests.map(({ exchange }) => exchange));
    const isBeforeServed = ({ capturedAt }: Exchange): boolean =>
      recorded.some((later) => served.has(later.id) && capturedAt < later.capturedAt);
    const skipped = recorded
      .filter(({ id, method, failure }) => method !== 'GET' && !failure && !served.has(id))
      .find(isBeforeServed);
    if (!skipped) return [];
    const message = `Its model's answers were recorded after ${nameOf(skipped)}, which it no longer sends.${this.abandon()}`;
    return [{ kind: 'stale', message }];
  }

  #dependsOnState({ kind, request }: InspectedRequest): boolean {
    if (kind !== 'http' && kind !== 'model') return false;
    const { origin } = request.url;
    const opens = collectionsOpenedBy(request);
    if (kind === 'model' && startsContainer(request)) opens.push('containers', 'files');
    if (opens.length > 0) this.#opened.set(origin, new Set([...(this.#opened.get(origin) ?? []), ...opens]));
    if (this.#question.inspector.statefulHosts.some((host) => isOnHost(request.url, host))) return true;
    // Any model call may name what was made. A stored response is the trial's own, however it came by it.
    const opened = this.#opened.get(origin);
    if (kind === 'model') return opened !== undefined;
    return /\/responses\/resp_/.test(request.url.pathname) || (opened?.has(collectionOf(request) ?? '') ?? false);
  }

  #choose(first: InspectedRequest): Branch | null {
    const { sample, identity, mode, revision, id } = this.#trial;
    const { recording } = this.#question;
    const family = `${sample}/${short(identity())}/`;
    // Under `exact` and `pool`, a recorded configuration has the same evidence.
    const alike = `${family}${short(`${revision?.()} ${mode === 'pool' ? 'exact' : mode}`)}/`;
    const samples = samplesUnder(recording, this.#question.id, family);
    const newest = samples.find((other) => other.startsWith(alike));
    const replaying = (chosen: string): Required<Branch> & { recorded: Exchange[] } => ({
      sample: chosen,
      recorded: recording.exchanges.ofQuestion(this.#question.id, chosen),
    });
    if (this.#live !== 'nothing') {
      const branch = newest === undefined ? undefined : replaying(newest);
      return branch?.recorded.every((exchange) => this.#stands(exchange))
        ? branch
        : { sample: alike + id, recorded: undefined };
    }
    // Offline, only running changed code shows whether it still makes the same calls.
    const nearest = newest ?? samples[0];
    if (nearest !== undefined) return replaying(nearest);
    const plain = this.#question.exchanges({ sample: first.kind === 'model' ? sample : '', key: first.key });
    return plain.length > 0 ? null : replaying(alike + id);
  }

  #stands(exchange: Exchange): boolean {
    if (exchange.retried || (exchange.failure && isRetried(this.#question, exchange, this.#live))) return false;
    const owner = exchange.trial === null ? undefined : this.#question.recording.trials.get(exchange.trial);
    return (owner?.status as string) !== 'unfinished';
  }
}
