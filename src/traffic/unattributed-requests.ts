import type { HttpRequest } from '../domain/http.ts';
import type { Problem } from '../domain/trial.ts';
import { IgnoredHosts } from './gateway/ignored-hosts.ts';
import { isMcp } from './mcp/message.ts';
import { serveMcp } from './mcp/serve-on-demand.ts';
import { type Reply, type Responder, type RespondOptions, refusal } from './responder.ts';
import type { StartupTraffic } from './startup-traffic.ts';
import type { TrialContext } from './trial-context.ts';

const IF_NOT_EVIDENCE = 'If it is not evidence (tracing, a database), list the host in `evidence.ignoreHosts`.';

const EARLY_TOOL_CALL: Problem = {
  kind: 'escape',
  message:
    'An MCP tool or resource was asked for outside any trial, so it was refused. Call it, and await it, inside the pipeline.',
};

/** Only the origin is named, since the rest has not been redacted. */
export function refusedRequest({ method, url }: HttpRequest, when: string): Problem {
  const message = `A ${method} request to ${new URL(url).origin} was made ${when}, so it was refused. Make it, and await it, inside the pipeline; a module that the scenario names by its path may also download as it loads. If a queue that trials share made it, set \`isolate: true\`. ${IF_NOT_EVIDENCE}`;
  return { kind: 'escape', message };
}

export function blockedSocket(host: string, port: number | undefined): Problem {
  const message = `A connection to ${port ? `${host}:${port}` : host} bypassed the recorder (node:http2, a socket or an undici Agent of its own), so it was refused. Use fetch, node:http or undici's global dispatcher. ${IF_NOT_EVIDENCE}`;
  return { kind: 'escape', message };
}

const refuse: StartupTraffic['respond'] = async (request, _, report) => {
  const problem = refusedRequest(request, 'outside any trial');
  report(problem);
  return refusal(problem.message);
};

/** Handles requests made outside any trial: a scenario as it loads, or a queue that has lost its caller. */
export class UnattributedRequests implements TrialContext {
  #ignored = new IgnoredHosts();
  #refused: { problem: Problem; isIgnored(): boolean }[] = [];
  /** The requests in flight, while the pipeline's module loads. */
  #loading: Promise<unknown>[] | undefined;
  readonly #startup: StartupTraffic | undefined;

  constructor(startup?: StartupTraffic) {
    this.#startup = startup;
  }

  /** Which hosts are ignored is known only once the scenario has loaded. */
  ignore(hosts: IgnoredHosts): void {
    this.#ignored = hosts;
  }

  /** What was refused since this was last asked. */
  takeProblems(): Problem[] {
    const refused = this.#refused.splice(0).filter(({ isIgnored }) => !isIgnored());
    return [...new Map(refused.map(({ problem }) => [problem.message, problem])).values()];
  }

  /** An MCP client may connect, and list its tools. */
  readonly respond: Responder = (request, options = {}) =>
    this.#loading ? this.whileLoading(request, options) : this.#answer(request, options, refuse);

  /** For a pipeline that has yet to take a trial. It may also download what it needs. */
  readonly whileLoading: Responder = (request, options = {}) =>
    this.#answer(request, options, this.#startup?.respond.bind(this.#startup) ?? refuse);

  /** Lets the pipeline download while `load` runs, and waits for what it began without awaiting. */
  async load<Loaded>(load: () => Promise<Loaded>): Promise<Loaded> {
    this.#loading = [];
    try {
      return await load();
    } finally {
      while (this.#loading.length > 0) await Promise.all(this.#loading.splice(0));
      this.#loading = undefined;
    }
  }

  #answer(request: HttpRequest, options: RespondOptions, otherwise: StartupTraffic['respond']): Promise<Reply> {
    const isIgnored = (): boolean => this.#ignored.covers(request.url);
    if (isIgnored()) return this.#ignored.pass(request, options.signal);
    const report = (problem: Problem): void => void this.#refused.push({ problem, isIgnored });
    if (!this.#startup || !(options.stdio || isMcp(request))) return otherwise(request, options, report);
    const respond: Responder = async () => {
      report(EARLY_TOOL_CALL);
      return refusal(EARLY_TOOL_CALL.message);
    };
    return serveMcp(request, options, { startup: this.#startup, respond, report });
  }

  admitSocket(host: string, port: number | undefined): boolean {
    const isIgnored = (): boolean => this.#ignored.coversSocket(host, port);
    if (!isIgnored()) this.#refused.push({ problem: blockedSocket(host, port), isIgnored });
    return isIgnored();
  }

  // A compiler or a bundler may well start a process while the scenario loads.
  report(): void {}

  track(work: Promise<unknown>): void {
    this.#loading?.push(work.catch(() => {}));
  }

  stop(): void {}
}
