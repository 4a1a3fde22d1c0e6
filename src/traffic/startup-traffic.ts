import type { Exchange, Failure } from '../domain/exchange.ts';
import { type HttpRequest, type HttpResponse, jsonOf } from '../domain/http.ts';
import type { Problem } from '../domain/trial.ts';
import { REDACTED } from '../evidence/credential-names.ts';
import { Inspector } from '../evidence/inspector.ts';
import type { InspectedRequest } from '../evidence/request-role.ts';
import { fieldsOf } from '../providers/fields.ts';
import { FUNCTION_ORIGIN } from '../providers/search/search-function.ts';
import type { Recording } from '../store/recording.ts';
import { NetworkFailure } from './gateway/stored-reply.ts';
import { type LiveResult, liveCall } from './live/live-call.ts';
import type { LiveClient } from './live/live-client.ts';
import { MCP_ORIGIN } from './mcp/message.ts';
import { type Reply, type RespondOptions, refusal } from './responder.ts';
import { refusedRequest } from './unattributed-requests.ts';

export interface StartupOptions {
  /** Whether what the recording lacks may be fetched. */
  live: boolean;
  /** The scenario's, from which a server's paths are named. */
  folder: string;
  client: LiveClient;
  /** Reads the recording before the command has opened it. Undefined where there is none, or none is known yet. */
  peek?<Result>(read: (recording: Recording) => Result): Promise<Result | undefined>;
}

interface Answer {
  response: HttpResponse;
  failure: Pick<Failure, 'cause' | 'message' | 'code'> | null;
}

function missing({ request }: InspectedRequest, isOpen: boolean): Problem {
  const hint = isOpen
    ? ''
    : ' If it is recorded, and the scenario computes the path of its recording, name that with --recording.';
  const { method } = fieldsOf(jsonOf(request.body));
  const message = request.url.hostname.endsWith('.invalid')
    ? `The recording has no answer to "${method}" from the MCP server ${request.url.pathname.slice(1)}. Its address, or the command and settings that start it, must be as they were recorded.`
    : `The recording has no answer to ${request.method} ${request.url.href}, which the pipeline asks for as it loads.`;
  return { kind: 'miss', message: `${message} Run \`samefacts record\` to add it.${hint}` };
}

/**
 * What a program asks as it starts, and not for any question: a download on import, or an MCP server's list of tools.
 * Each is recorded once, the way that a token is, and serves every question without counting as its evidence.
 */
export class StartupTraffic {
  readonly folder: string;
  /** Both are replaced by the scenario's own once it has loaded. */
  client: LiveClient;
  inspector = new Inspector();
  readonly #options: StartupOptions;
  readonly #answers = new Map<string, Promise<Answer | undefined>>();
  readonly #unstored: (() => void)[] = [];
  #recording: Recording | undefined;
  #question: string | undefined;

  constructor(options: StartupOptions) {
    this.#options = options;
    this.folder = options.folder;
    this.client = options.client;
  }

  /** Every exchange is filed under a question, and any that is being run will do. */
  open(recording: Recording, question?: string): void {
    this.#recording = recording;
    this.#question ??= question;
    for (const store of this.#unstored.splice(0)) store();
  }

  async respond(raw: HttpRequest, options: RespondOptions, report: (problem: Problem) => void): Promise<Reply> {
    const seen = this.inspector.inspect(raw, () => new Date());
    const answering =
      seen.kind === 'http' ? (this.#answers.get(seen.key) ?? this.#answer(raw, seen, options)) : undefined;
    if (answering) this.#answers.set(seen.key, answering);
    const answer = await answering;
    // The client may try again, perhaps having signed in.
    if (answer?.failure) this.#answers.delete(seen.key);
    if (answer?.failure && answer.failure.cause !== 'error') throw new NetworkFailure(answer.failure);
    if (answer) return answer.response;
    const problem = answering
      ? missing(seen, this.#recording !== undefined)
      : refusedRequest(raw, 'as the pipeline loaded');
    report(problem);
    return refusal(problem.message);
  }

  /** A recording of format 1 knew MCP tools only through `frozenSearch`, and left the server to greet its client. */
  async mayLackGreetings(): Promise<boolean> {
    const isOld = ({ exchanges }: Recording): boolean =>
      exchanges.hasOrigin(FUNCTION_ORIGIN) && !exchanges.hasOrigin(MCP_ORIGIN);
    return (await this.#read(isOld)) ?? true;
  }

  async #read<Result>(read: (recording: Recording) => Result): Promise<Result | undefined> {
    return this.#recording ? read(this.#recording) : this.#options.peek?.(read);
  }

  async #answer(raw: HttpRequest, seen: InspectedRequest, options: RespondOptions): Promise<Answer | undefined> {
    const read = ({ exchanges }: Recording): Answer | undefined => {
      const all: Exchange[] = exchanges.tokensWithKey(seen.key);
      const exchange = all.find(({ failure }) => failure === null) ?? all.at(-1);
      return exchange && { response: exchanges.response(exchange), failure: exchange.failure };
    };
    const stored = await this.#read(read);
    // A token is stored redacted, and the live calls that follow need a real one.
    const isToken = !options.live && stored?.response.body.includes(`"${REDACTED}"`);
    if (!this.#options.live || (stored?.failure === null && !isToken)) return stored;

    const result = await liveCall({
      send: (signal) =>
        options.live?.(signal).then(({ body, ...head }) => ({ ...head, body: [body] })) ??
        this.client.send(raw, signal),
      signals: [options.signal],
      relays: undefined,
      redact: (status, headers) => this.inspector.redactHead(seen, status, headers),
    });
    const { kind, error, status, responseHeaders, responseBody } = this.inspector.capture(
      seen,
      result.response,
      new Date(),
    );
    const failure = result.cutShort ?? (error === null ? null : { cause: 'error' as const, message: error });
    if (!stored || (stored.failure && !failure)) this.#store(raw, seen.key, result, failure);
    const body = kind === 'token' ? result.response.body : responseBody;
    return { response: { status, headers: responseHeaders, body }, failure };
  }

  /** It is redacted only now, by the scenario's own rules. */
  #store(raw: HttpRequest, key: string, result: LiveResult, fault: Answer['failure']): void {
    const [recording, question] = [this.#recording, this.#question];
    if (!recording || question === undefined) {
      this.#unstored.push(() => this.#store(raw, key, result, fault));
      return;
    }
    const seen = this.inspector.inspect(raw, () => new Date());
    const { error: _, ...capture } = this.inspector.capture(seen, result.response, new Date());
    const failure = fault && { ...this.inspector.secrets.scrubber.json(fault), attempt: 0, trial: null };
    recording.exchanges.add({
      ...capture,
      kind: 'token',
      key,
      question,
      trial: null,
      sample: '',
      failure,
      durationMs: 0,
    });
    recording.commitSoon();
  }
}
