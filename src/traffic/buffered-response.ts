import { PlainHeaders, PlainResponse } from './plain-classes.ts';

/** A private field could not be read through a client's proxy of the response. */
const STATE = Symbol('state');
const UTF8 = new TextDecoder();

type Head = Pick<Response, 'status' | 'statusText'>;
type HeaderPairs = Iterable<[string, string]>;

interface State extends Head {
  bytes: Buffer;
  pairs: HeaderPairs;
  url: string;
  redirected: boolean;
  isRead: boolean;
  headers: Headers | undefined;
  real: Response | undefined;
}

/**
 * A Response over bytes in memory. Making a real one and reading its stream is a large part of a replayed request's
 * cost, and nearly every client calls `json` or `text`, so the real one is made only if something else is asked for.
 */
class BufferedResponse {
  readonly [STATE]: State;

  constructor(bytes: Buffer, { status, statusText }: Head, pairs: HeaderPairs) {
    this[STATE] = {
      bytes,
      status,
      statusText,
      pairs,
      url: '',
      redirected: false,
      isRead: false,
      headers: undefined,
      real: undefined,
    };
  }
}

const headersOf = (state: State): Headers => (state.headers ??= new PlainHeaders([...state.pairs]));
const isUsed = ({ isRead, real }: State): boolean => isRead || (real?.bodyUsed ?? false);

function realOf(state: State): Response {
  if (state.real) return state.real;
  state.real = new PlainResponse(state.bytes, { headers: headersOf(state) });
  if (state.isRead) void state.real.arrayBuffer();
  return state.real;
}

async function read<Value>(state: State, convert: (text: string) => Value): Promise<Value> {
  if (state.real || state.isRead) return convert(await realOf(state).text());
  state.isRead = true;
  return convert(UTF8.decode(state.bytes));
}

const OWN: Partial<Record<string, (state: State) => unknown>> = {
  status: ({ status }) => status,
  statusText: ({ statusText }) => statusText,
  ok: ({ status }) => status >= 200 && status < 300,
  url: ({ url }) => url,
  redirected: ({ redirected }) => redirected,
  headers: headersOf,
  bodyUsed: isUsed,
  text: (state) => read(state, String),
  json: (state) => read(state, JSON.parse),
  clone(state) {
    if (isUsed(state) || state.real?.body?.locked)
      throw new TypeError('Response.clone: Body has already been consumed.');
    return locate(toBufferedResponse(state.bytes, state, [...headersOf(state)]), state.url, state.redirected);
  },
};

Object.setPrototypeOf(BufferedResponse.prototype, PlainResponse.prototype);
Object.defineProperty(BufferedResponse.prototype, 'constructor', { value: PlainResponse });
for (const name of Object.keys(PlainResponse.prototype)) {
  const { get, value, ...flags } = Object.getOwnPropertyDescriptor(PlainResponse.prototype, name) ?? {};
  const answer = OWN[name] ?? ((state: State): unknown => (get ?? value).call(realOf(state)));
  function member(this: BufferedResponse): unknown {
    return answer(this[STATE]);
  }
  Object.defineProperty(BufferedResponse.prototype, name, { ...flags, [get ? 'get' : 'value']: member });
}

/** Says where a response came from, as only `fetch` otherwise can. */
export function locate(response: Response, url: string, redirected: boolean): Response {
  if (response instanceof BufferedResponse) {
    Object.assign(response[STATE], { url, redirected });
    return response;
  }
  const { clone } = response;
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    redirected: { value: redirected, configurable: true },
    clone: { value: () => locate(clone.call(response), url, redirected), configurable: true, writable: true },
  });
}

export function toBufferedResponse(bytes: Buffer, head: Head, headers: HeaderPairs): Response {
  return new BufferedResponse(bytes, head, headers) as unknown as Response;
}
