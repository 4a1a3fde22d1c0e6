import { PlainHeaders, PlainResponse } from './plain-classes.ts';

type Head = { status: number; statusText: string; headers: [string, string][] };

const UTF8 = new TextDecoder();

/**
 * A Response over bytes in memory. Making and reading a web stream is a large part of a replayed request's cost, and
 * nearly every client calls `json` or `text`, so the stream is made only if it is asked for. So are the headers.
 */
class BufferedResponse extends PlainResponse {
  readonly #bytes: Buffer;
  readonly #given: Head['headers'];
  #headers: Headers | undefined;
  #streamed: Response | undefined;
  #isRead = false;
  #url = '';
  #redirected = false;

  constructor(bytes: Buffer, { status, statusText, headers }: Head) {
    super(null, { status, statusText });
    this.#bytes = bytes;
    this.#given = headers;
  }

  /** Says where any response came from, as only `fetch` otherwise can. */
  static locate(response: Response, url: string, redirected: boolean): Response {
    if (#url in response) {
      response.#url = url;
      response.#redirected = redirected;
      return response;
    }
    const { clone } = response;
    return Object.defineProperties(response, {
      url: { value: url, configurable: true },
      redirected: { value: redirected, configurable: true },
      clone: { value: () => locate(clone.call(response), url, redirected), configurable: true, writable: true },
    });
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
        const { status, statusText, headers } = this;
        return locate(
          toBufferedResponse(this.#bytes, { status, statusText, headers: [...headers] }),
          this.#url,
          this.#redirected,
        );
      }),
      body: getter((response) => response.#stream().body),
      bodyUsed: getter((response) => response.#isRead || (response.#streamed?.bodyUsed ?? false)),
      headers: getter((response) => (response.#headers ??= new PlainHeaders(response.#given))),
      url: getter((response) => response.#url),
      redirected: getter((response) => response.#redirected),
    });
  }
}

export const { locate } = BufferedResponse;

export function toBufferedResponse(bytes: Buffer, head: Head): Response {
  return new BufferedResponse(bytes, head);
}
