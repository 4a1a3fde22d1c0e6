/**
 * The few things that are in use now, of thousands that come and go. A Set would do, but V8 links each of its outgrown
 * tables to the next, which keeps what was deleted alive until a full collection.
 */
export class Bag<Item> {
  readonly #items: Item[] = [];

  get items(): readonly Item[] {
    return this.#items;
  }

  /** Returns what takes it out again. */
  add(item: Item): () => void {
    this.#items.push(item);
    return () => {
      const at = this.#items.indexOf(item);
      if (at >= 0) this.#items.splice(at, 1);
    };
  }
}
