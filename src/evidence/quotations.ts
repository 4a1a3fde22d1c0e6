/** Runs of this many words are compared, starting at every third word of our own text: any twelve in a row are found. */
const RUN = 10;
const STRIDE = 3;
/** These scripts leave no space between words. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;

function* runsOf(text: string, stride: number): Generator<string> {
  const words = text.toLowerCase().match(WORD) ?? [];
  for (let at = 0; at + RUN <= words.length; at += stride) yield words.slice(at, at + RUN).join(' ');
}

/** Those of `texts` that repeat twelve words in a row from a document, unless the words are also in one of `ours`. */
export function findQuoting(texts: Iterable<string>, documents: Iterable<string>, ours: Iterable<string>): Set<string> {
  const holders = new Map<string, string[]>();
  for (const text of new Set(texts)) {
    for (const run of runsOf(text, STRIDE)) {
      if (!holders.has(run)) holders.set(run, []);
      holders.get(run)?.push(text);
    }
  }
  for (const text of ours) for (const run of runsOf(text, 1)) holders.delete(run);
  const quoting = new Set<string>();
  for (const document of documents) {
    if (holders.size === 0) break;
    for (const run of runsOf(document, 1)) {
      for (const text of holders.get(run) ?? []) quoting.add(text);
      holders.delete(run);
    }
  }
  return quoting;
}
