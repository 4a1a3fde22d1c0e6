const MOST_TEXTS = 256;
const LONGEST_TEXT = 2000;

/** A pure function of a text, which keeps its recent results. An agent repeats its addresses, names and headers. */
export function remembered<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    const result = compute(text);
    if (results.size === MOST_TEXTS) results.clear();
    if (text.length <= LONGEST_TEXT) results.set(text, result);
    return result;
  };
}
