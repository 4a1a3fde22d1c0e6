/** A body that is handed to its reader while it still arrives. An error comes after the bytes that came before it. */
export class RelayedBody {
  readonly stream: ReadableStream<Uint8Array>;
  readonly #queue: (Buffer | { end: true; error?: unknown })[] = [];
  #wake: (() => void) | undefined;

  constructor(onCancel: () => void = () => {}) {
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      if (this.#queue.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      const next = this.#queue.shift();
      if (Buffer.isBuffer(next)) controller.enqueue(next);
      else if (next?.error === undefined) controller.close();
      else controller.error(next.error);
    };
    this.stream = new ReadableStream({ pull, cancel: onCancel }, { highWaterMark: 0 });
  }

  write(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.#queue.push(chunk);
    this.#wake?.();
  }

  end(error?: unknown): void {
    this.#queue.push({ end: true, error });
    this.#wake?.();
  }
}
