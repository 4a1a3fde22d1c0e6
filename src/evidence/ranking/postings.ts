type Numbers = Uint16Array | Uint32Array;

const numbersUpTo = (largest: number, length: number): Numbers =>
  largest <= 0xffff ? new Uint16Array(length) : new Uint32Array(length);

/** For each word: a document's index, the word's count there, the next document's index, and so on. */
export interface Postings {
  words: string[];
  of(word: string): Numbers;
}

/**
 * Inverts the word counts of `size` documents. The lists share one typed array, since growing an array for each
 * leaves much garbage.
 */
export function invert(size: number, countsOf: (index: number) => Map<string, number>): Postings {
  const ids = new Map<string, number>();
  const lengths: number[] = [];
  let largestCount = 0;
  const documents = Array.from({ length: size }, (_, index) => {
    const counts = countsOf(index);
    for (const count of counts.values()) largestCount = Math.max(largestCount, count);
    const pairs = numbersUpTo(Math.max(largestCount, ids.size + counts.size), 2 * counts.size);
    let at = 0;
    for (const [word, count] of counts) {
      const id = ids.get(word) ?? ids.size;
      ids.set(word, id);
      lengths[id] = (lengths[id] ?? 0) + 2;
      pairs[at++] = id;
      pairs[at++] = count;
    }
    return pairs;
  });
  const starts = [0];
  for (const [id, length] of lengths.entries()) starts.push((starts[id] ?? 0) + length);
  const [lists, ends] = [numbersUpTo(Math.max(largestCount, size), starts.at(-1) ?? 0), [...starts]];
  for (const [index, pairs] of documents.splice(0).entries()) {
    for (let at = 0; at < pairs.length; at += 2) {
      const id = pairs[at] ?? 0;
      const end = ends[id] ?? 0;
      lists[end] = index;
      lists[end + 1] = pairs[at + 1] ?? 0;
      ends[id] = end + 2;
    }
  }
  return {
    words: [...ids.keys()],
    of(word) {
      const id = ids.get(word);
      return id === undefined ? lists.subarray(0, 0) : lists.subarray(starts[id], ends[id]);
    },
  };
}
