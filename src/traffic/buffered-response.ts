import { PlainResponse } from './plain-classes.ts';

/**
 * A Response over bytes in memory. Making and reading a web stream is a large part of a replayed request's cost, and
 * nearly every client calls `json` or `text`, so the stream is made only if something else is asked for.
 */
class BufferedResponse extends PlainResponse {
  readonly #bytes: Buffer;
  #streamed: Response | undefined;
  #isRead = false;

  constructor(bytes: Buffer, init: ResponseInit) {
    super(null, init);
    this.#bytes = bytes;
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
    return convert(this.#bytes.toString().replace(/^\ufeff/, ''));
  }

  // Node's types declare these members as fields, which a subclass may not override in the usual way.
  static {
    const method = (value: (this: BufferedResponse) => unknown): PropertyDescriptor => ({
      value,
      writable: true,
      configurable: true,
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
        return toBufferedResponse(this.#bytes, this);
      }),
      body: {
        get(this: BufferedResponse) {
          return this.#stream().body;
        },
      },
      bodyUsed: {
        get(this: BufferedResponse) {
          return this.#isRead || (this.#streamed?.bodyUsed ?? false);
        },
      },
    });
  }
}

export function toBufferedResponse(bytes: Buffer, { status, statusText, headers }: ResponseInit): Response {
  return new BufferedResponse(bytes, { status, statusText, headers });
}
