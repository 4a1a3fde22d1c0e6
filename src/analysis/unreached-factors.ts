import { canonicalJson } from '../domain/json.ts';
import type { Run } from '../domain/run.ts';
import type { Factors } from '../domain/study.ts';
import type { Trial } from '../domain/trial.ts';
import { behaviourOf, isSameResult } from '../history/behaviour.ts';
import { evidenceCount } from '../history/evidence-count.ts';
import { placeOf } from '../history/trial-key.ts';

const VISIBLE = ['model', 'prompt', 'params'] as const;
type Visible = (typeof VISIBLE)[number];

/** What the trial was given for one factor. */
function given(factors: Factors, factor: Visible, { stage, member }: Trial): string {
  const own = factors.stages.find(({ name }) => name === stage)?.[factor];
  if (factor === 'params') return canonicalJson([factors.params, own]);
  const shared = stage !== null && factor === 'prompt' ? '' : factors[factor];
  return canonicalJson(own ?? (Array.isArray(shared) ? shared[member % shared.length] : shared));
}

/** Whichever trial comes first makes a download that the program keeps, so that says nothing of its configuration. */
const mayHaveDownloaded = (one: Trial, other: Trial): boolean =>
  isSameResult(one, other) && evidenceCount(one) !== evidenceCount(other);

/** The factors that were changed for some trials, none of which then made a different request or gave a different result. */
export function unreachedFactors(from: Run, to: Run): Visible[] {
  const settings = ({ factors }: Run, factor: Visible): string => canonicalJson([factors[factor], factors.stages]);
  const suspects = VISIBLE.filter((factor) => settings(from, factor) !== settings(to, factor));
  if (suspects.length === 0) return [];
  const before = new Map(from.trials.map((trial) => [placeOf(trial), trial]));
  return suspects.filter((factor) => {
    let [same, downloading] = [0, 0];
    for (const trial of to.trials) {
      const twin = before.get(placeOf(trial));
      if (!twin || given(from.factors, factor, twin) === given(to.factors, factor, trial)) continue;
      if (behaviourOf(twin) === behaviourOf(trial)) same++;
      else if (mayHaveDownloaded(twin, trial)) downloading++;
      else return false;
    }
    return same > downloading;
  });
}
