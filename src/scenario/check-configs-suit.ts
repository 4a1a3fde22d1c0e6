import { InputError } from '../domain/errors.ts';
import type { Question, ScenarioKind } from '../domain/question.ts';
import { ruleFor } from '../kinds/aggregate.ts';
import { calibrationFault } from '../kinds/calibrate-answers.ts';
import { kindOf } from '../kinds/index.ts';
import { knownSize } from '../kinds/members.ts';
import type { ResolvedConfig } from './resolve-configs.ts';

/** Throws unless each aggregation suits every kind of question, and each calibration at least one. */
export function checkConfigsSuit(
  kind: ScenarioKind,
  questions: readonly Question[],
  configs: readonly ResolvedConfig[],
  scenario: string,
): void {
  const kinds = kind === 'mixed' ? [...new Set(questions.map((question) => kindOf(question).name))] : [kind];
  for (const { name, aggregation, factors } of configs) {
    const place = `${scenario}: configs.${name}`;
    const { members, calibration } = factors;
    if (typeof aggregation !== 'function')
      for (const each of kinds) ruleFor(aggregation, each, knownSize(members), `${place}.aggregation`);
    const faults = calibration ? kinds.map((each) => calibrationFault(calibration, each)) : [];
    if (faults.length > 0 && faults.every(Boolean))
      throw new InputError(`${place}.calibration: ${faults[0]} Change or remove it.`);
  }
}
