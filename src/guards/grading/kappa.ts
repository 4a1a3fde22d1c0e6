import { kappa } from '../../scoring/kappa.ts';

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

export function agreementOf(a: Rater, b: Rater): Agreement {
  const pairs = a.says.flatMap((says, row): [number, number][] =>
    says === undefined || b.says[row] === undefined ? [] : [[Number(says), Number(b.says[row])]],
  );
  const agreement = pairs.length > 0 ? pairs.filter(([x, y]) => x === y).length / pairs.length : null;
  return { between: [a.name, b.name], rows: pairs.length, agreement, kappa: kappa(pairs) };
}

export function everyPair(raters: Rater[]): Agreement[] {
  return raters.flatMap((a, index) => raters.slice(index + 1).map((b) => agreementOf(a, b)));
}
