import * as z from 'zod';
import { type Comparison, type Contrast, contrastSchema } from '../analysis/comparison.ts';
import { rule } from '../analysis/gate/gate-rule.ts';
import { InputError } from '../domain/errors.ts';
import { counted } from '../domain/phrasing.ts';
import { suggest } from '../domain/suggest.ts';
import { knownKeys, validate } from '../domain/validate.ts';
import { differenceName } from '../kinds/metrics.ts';
import { range, signed } from '../report/figures.ts';

export interface NoWorseOptions {
  /** The configuration to judge. By default, all but the baseline. */
  candidate?: string;
  /** The largest loss that is acceptable. By default, the scenario's `gate.margin`. */
  margin?: number;
}

const optionsSchema = knownKeys({ candidate: z.string().optional(), margin: z.number().min(0).optional() });
const receivedSchema = z.object({ comparisons: z.array(contrastSchema) });
const PLACE = 'toBeNoWorseThanBaseline';

function contrastsIn(received: unknown, candidate: string | undefined): Comparison['comparisons'] {
  const all = receivedSchema.safeParse(received).data?.comparisons;
  if (!all) throw new InputError(`${PLACE}: expected the awaited result of replay, compare, check or score.`);
  if (all.length === 0) throw new InputError(`${PLACE}: there is only the baseline. Add a configuration to judge.`);
  const chosen = all.filter((contrast) => candidate === undefined || contrast.candidate === candidate);
  if (chosen.length > 0) return chosen;
  const names = all.map((contrast) => contrast.candidate);
  throw new InputError(`${PLACE}: "${candidate}" is not a candidate. ${suggest(candidate ?? '', names)}`);
}

const isWithin = (contrast: Contrast, margin: number): boolean =>
  rule({ ...contrast, margin }, 'margin').status === 'pass';

function describe(contrast: Contrast, margin: number): string {
  const { candidate, baseline, metric, difference, interval, questions, verdict, reasons } = contrast;
  const [name, base] = [candidate, baseline].map((config) => JSON.stringify(config));
  const shown = verdict === 'worse' ? `is worse than ${base}` : `may be worse than ${base}`;
  const finding = isWithin(contrast, margin) ? `is no worse than ${base}` : shown;
  return [
    `${name} ${finding}, on ${counted(questions, 'question')}.`,
    `  ${differenceName(metric)} ${signed(difference)}, 95% interval ${range(interval)}.`,
    contrast.higherIsBetter
      ? `  The interval must start at or above -${margin}, the margin.`
      : `  The interval must end at or below the margin of ${margin}.`,
    ...reasons.map((reason) => `  ${reason}`),
  ].join('\n');
}

/** A comparison that cannot be trusted throws, so that `.not` cannot turn it into a pass. */
export function toBeNoWorseThanBaseline(
  received: unknown,
  options: NoWorseOptions = {},
): { pass: boolean; message(): string } {
  const { candidate, margin } = validate(optionsSchema, options, PLACE);
  const contrasts = contrastsIn(received, candidate);
  const invalid = contrasts.filter(({ verdict }) => verdict === 'invalid');
  if (invalid.length > 0) {
    const why = invalid.map((each) => `"${each.candidate}" against "${each.baseline}": ${each.reasons.join(' ')}`);
    throw new InputError(`${PLACE}: the comparison is invalid.\n${why.join('\n')}`);
  }
  const failing = contrasts.filter((contrast) => !isWithin(contrast, margin ?? contrast.margin));
  const pass = failing.length === 0;
  const message = (): string =>
    (pass ? contrasts : failing).map((contrast) => describe(contrast, margin ?? contrast.margin)).join('\n');
  return { pass, message };
}
