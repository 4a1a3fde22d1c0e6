export interface Agreement {
  between: [string, string];
  /** Those that both judged. */
  rows: number;
  agreement: number | null;
  kappa: number | null;
}

/** One guard's or labeller's yes or no for each row; undefined where a labeller left it blank. */
export interface Rater {
  name: string;
  says: (boolean | undefined)[];
}

/** Cohen's (1960) kappa, (observed - chance) / (1 - chance). Null where both always give the one same answer. */
export function agreementOf(a: Rater, b: Rater): Agreement {
  const pairs = a.says.map((says, row) => [says, b.says[row]]).filter((pair) => !pair.includes(undefined));
  const between: Agreement['between'] = [a.name, b.name];
  if (pairs.length === 0) return { between, rows: 0, agreement: null, kappa: null };
  const share = (test: (pair: (boolean | undefined)[]) => unknown): number => pairs.filter(test).length / pairs.length;
  const [agreement, first, second] = [share(([x, y]) => x === y), share(([x]) => x), share(([, y]) => y)];
  const chance = first * second + (1 - first) * (1 - second);
  return { between, rows: pairs.length, agreement, kappa: chance < 1 ? (agreement - chance) / (1 - chance) : null };
}

export function everyPair(raters: Rater[]): Agreement[] {
  return raters.flatMap((a, index) => raters.slice(index + 1).map((b) => agreementOf(a, b)));
}
