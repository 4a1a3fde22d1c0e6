import { type Exchange, type ModelFacts, TOP_UP } from '../../domain/exchange.ts';
import { sha256 } from '../../domain/hash.ts';
import type { Usage } from '../../domain/provider.ts';
import {
  emptyTally,
  type LoggedRequest,
  type ModelUse,
  type Problem,
  type Tally,
  type Trial,
} from '../../domain/trial.ts';
import { type InspectedRequest, labelsOf } from '../../evidence/request-role.ts';
import { nameOf } from './explain-miss.ts';

const MOST_PROBLEMS_OF_A_KIND = 20;

const noUsage = (): Usage => ({ input: 0, cachedInput: 0, output: 0 });

function addUsage(total: Usage, { input, cachedInput, output }: Usage): void {
  total.input += input;
  total.cachedInput += cachedInput;
  total.output += output;
}

type Span = { start: number; end: number };

function timeCovered(spans: Span[]): number {
  let [total, reached] = [0, -Infinity];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

function unanswered(exchange: Exchange): Problem {
  const failed = `A request failed, ${nameOf(exchange)}: ${exchange.failure?.message.replace(/\.$/, '')}.`;
  // A side that lost its searches would be called worse, as it would be live.
  if (exchange.sample === TOP_UP) {
    const kind = exchange.kind === 'search' ? 'miss' : 'upstream-error';
    return { kind, message: `${failed} Run \`samefacts replay --top-up\` again to retry it.` };
  }
  const retry = exchange.kind === 'model' ? ' for a recorded configuration, or else `replay`,' : '';
  const message = `${failed} Run \`samefacts record\` again${retry} to retry it, and then \`accept\` the new run.`;
  return { kind: 'upstream-error', message };
}

/** What one trial asked for, how each request was answered, and what went wrong. */
export class RequestLog {
  readonly requests: LoggedRequest[] = [];
  /** See Tally. */
  unmatched = 0;
  readonly #started = performance.now();
  readonly #keys = new Map<LoggedRequest, string>();
  readonly #models = new Map<string, ModelUse>();
  readonly #waits: Span[] = [];
  readonly #problems: Problem[] = [];
  /** By key, until the same request is answered. */
  readonly #unanswered = new Map<string, Exchange>();
  readonly #failed = new Set<LoggedRequest>();
  /** For what shows only once all the requests are known. */
  readonly #lastChecks: (requests: readonly LoggedRequest[]) => Problem[];

  constructor(lastChecks: (requests: readonly LoggedRequest[]) => Problem[] = () => []) {
    this.#lastChecks = lastChecks;
  }

  /** The entry counts as refused until it is answered. */
  open(seen: InspectedRequest): LoggedRequest {
    const { method, url } = seen.request;
    const at = Math.round(performance.now() - this.#started);
    const { provider, query } = labelsOf(seen);
    const entry: LoggedRequest = {
      kind: seen.kind,
      served: 'refused',
      method,
      url: url.href,
      provider,
      query,
      exchange: null,
      documents: null,
      at,
    };
    this.requests.push(entry);
    this.#keys.set(entry, seen.key);
    return entry;
  }

  answered(entry: LoggedRequest, exchange: Exchange, live: boolean): void {
    entry.kind = exchange.kind;
    entry.served = live ? 'live' : 'exact';
    entry.exchange = exchange.id;
    const key = this.#keys.get(entry) ?? exchange.key;
    if (exchange.kind === 'model') {
      const end = Date.parse(exchange.capturedAt);
      this.#waits.push({ start: end - exchange.durationMs, end });
    }
    // A client that hangs up on a stream has read what it wanted.
    if (exchange.failure && (exchange.failure.cause !== 'aborted' || exchange.status === 0)) {
      this.#unanswered.set(key, exchange);
      this.#failed.add(entry);
      // An empty answer is paid for like any other.
      if (exchange.model?.usage) this.#count(exchange.model, exchange.capturedAt, live);
      return;
    }
    this.#unanswered.delete(key);
    if (exchange.model) this.#count(exchange.model, exchange.capturedAt, live);
  }

  report(problem: Problem): void {
    const alike = this.#problems.filter(({ kind }) => kind === problem.kind);
    const isNew = !alike.some(({ message }) => message === problem.message);
    if (isNew && alike.length < MOST_PROBLEMS_OF_A_KIND) this.#problems.push(problem);
  }

  has(kind: Problem['kind']): boolean {
    return this.#problems.some((problem) => problem.kind === kind);
  }

  /** The error's message, if every request of this kind failed. */
  failureOfAll(kind: 'search' | 'model'): string | undefined {
    const asked = this.requests.filter((entry) => entry.kind === kind && entry.served !== 'refused');
    if (asked.some((entry) => !this.#failed.has(entry))) return undefined;
    return [...this.#unanswered.values()].find((exchange) => exchange.kind === kind)?.failure?.message;
  }

  close(): Pick<Trial, 'tally' | 'models' | 'problems' | 'requestsHash'> {
    const tally: Tally = { ...emptyTally(), ...(this.unmatched > 0 && { unmatched: this.unmatched }) };
    const modelMs = timeCovered(this.#waits);
    if (modelMs > 0) tally.modelMs = modelMs;
    const keys = new Set<string>();
    for (const [{ kind, served }, key] of this.#keys) {
      // Whichever trial runs first fetches the token, so it says nothing of that trial.
      if (kind === 'token') continue;
      keys.add(key);
      if (served === 'stale') tally.modelCalls.stale++;
      else if (kind !== 'model' || served === 'refused') tally.evidence[served]++;
      else tally.modelCalls[served === 'live' ? 'live' : 'replayed']++;
    }
    for (const exchange of this.#unanswered.values()) this.report(unanswered(exchange));
    for (const problem of this.#lastChecks(this.requests)) this.report(problem);
    return {
      tally,
      models: [...this.#models.values()],
      problems: [...this.#problems],
      requestsHash: sha256([...keys].sort().join()),
    };
  }

  #count({ requested, answeredAs, usage }: ModelFacts, at: string, live: boolean): void {
    const model = requested ?? answeredAs ?? 'unknown';
    const use = this.#models.get(model) ?? {
      model,
      calls: 0,
      uncounted: 0,
      usage: noUsage(),
      liveUsage: noUsage(),
      answeredAs: [],
      firstAt: at,
      lastAt: at,
    };
    this.#models.set(model, use);
    use.calls++;
    if (!usage) use.uncounted++;
    if (usage) addUsage(use.usage, usage);
    if (usage && live) addUsage(use.liveUsage, usage);
    if (answeredAs && !use.answeredAs.includes(answeredAs)) use.answeredAs.push(answeredAs);
    if (at < use.firstAt) use.firstAt = at;
    if (at > use.lastAt) use.lastAt = at;
  }
}
