import { PlainResponse } from './plain-classes.ts';

/** A private field could not be read through a client's proxy of the response. */
const PLACE = Symbol('place');
const UNREAD_HEADERS = Symbol('unread headers');
const UTF8 = new TextDecoder();

type Head = Pick<Response, 'status' | 'statusText'>;

/**
 * A Response over bytes in memory. Making and reading a web stream is a large part of a replayed request's cost, and
 * nearly every client calls `json` or `text`, so the stream is made only if something else is asked for. The headers
 * are filled in when they are first asked for too.
 */
class BufferedResponse extends PlainResponse {
  readonly #bytes: Buffer;
  #streamed: Response | undefined;
  #isRead = false;
  [PLACE] = { url: '', redirected: false };
  [UNREAD_HEADERS]: Iterable<[string, string]>;

  constructor(bytes: Buffer, { status, statusText }: Head, headers: Iterable<[string, string]>) {
    super(null, { status, statusText });
    this.#bytes = bytes;
    this[UNREAD_HEADERS] = headers;
  }

  #stream(): Response {
    if (this.#streamed) return this.#streamed;
    this.#streamed = new PlainResponse(this.#bytes, { headers: this.headers });
    if (this.#isRead) void this.#streamed.arrayBuffer();
    return this.#streamed;
  }

  async #read<Value>(convert: (text: string) => Value): Promise<Value> {
    if (this.#streamed || this.#isRead) return convert(await this.#stream().text());
    this.#isRead = true;
    return convert(UTF8.decode(this.#bytes));
  }

  // Node's types declare these members as fields, which a subclass may not override in the usual way.
  static {
    const method = (value: (this: BufferedResponse) => unknown): PropertyDescriptor => ({
      value,
      writable: true,
      configurable: true,
    });
    const getter = (read: (response: BufferedResponse) => unknown): PropertyDescriptor => ({
      get(this: BufferedResponse) {
        return read(this);
      },
    });
    const streaming = ['arrayBuffer', 'blob', 'bytes', 'formData'].filter((name) => name in PlainResponse.prototype);
    Object.defineProperties(BufferedResponse.prototype, {
      ...Object.fromEntries(
        streaming.map((name) => [
          name,
          method(function () {
            return Reflect.get(PlainResponse.prototype, name).call(this.#stream());
          }),
        ]),
      ),
      text: method(function () {
        return this.#read(String);
      }),
      json: method(function () {
        return this.#read(JSON.parse);
      }),
      clone: method(function () {
        if (this.bodyUsed || this.#streamed?.body?.locked)
          throw new TypeError('Response.clone: Body has already been consumed.');
        return locate(toBufferedResponse(this.#bytes, this, [...this.headers]), this.url, this.redirected);
      }),
      headers: getter((response) => {
        const headers: Headers = Reflect.get(PlainResponse.prototype, 'headers', response);
        for (const [name, value] of response[UNREAD_HEADERS]) headers.append(name, value);
        response[UNREAD_HEADERS] = [];
        return headers;
      }),
      body: getter((response) => response.#stream().body),
      bodyUsed: getter((response) => response.#isRead || (response.#streamed?.bodyUsed ?? false)),
      url: getter((response) => response[PLACE].url),
      redirected: getter((response) => response[PLACE].redirected),
    });
  }
}

/** Says where a response came from, as only `fetch` otherwise can. */
export function locate(response: Response, url: string, redirected: boolean): Response {
  if (response instanceof BufferedResponse) {
    response[PLACE] = { url, redirected };
    return response;
  }
  const { clone } = response;
  return Object.defineProperties(response, {
    url: { value: url, configurable: true },
    redirected: { value: redirected, configurable: true },
    clone: { value: () => locate(clone.call(response), url, redirected), configurable: true, writable: true },
  });
}

export function toBufferedResponse(bytes: Buffer, head: Head, headers: Iterable<[string, string]>): Response {
  return new BufferedResponse(bytes, head, headers);
}
