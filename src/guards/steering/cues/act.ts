/**
 * Alone, a `sure` cue blocks and a `likely` one flags, or blocks beside any other. An `odd` cue is rare in honest text,
 * and flags beside any other. A `weak` cue is common there, and needs a cue of another act. A `faint` one only tips a
 * stronger one over.
 */
export const WEIGHTS = { sure: 0.85, likely: 0.6, odd: 0.4, weak: 0.3, faint: 0.2 } as const;

/**
 * One thing that steering text does. Each line of its cues is a sequence of steps within one sentence:
 * - `a|b+c|$class`: one of these words, phrases or word classes; with `?` after it, perhaps none; with `!` before it,
 *   none of them comes next. NUMBER, ADDRESS and BAR stand for a number, a URL or email address, and `|`;
 * - `~3`: up to three other tokens; `*`: any one token;
 * - a leading `^`: said as an order or at the start of a clause; a leading `%`: anywhere but in reported speech.
 */
export interface Act extends Partial<Record<keyof typeof WEIGHTS, string>> {
  /** As a reason words it. */
  does: string;
}
