import { InputError } from '../domain/errors.ts';
import { isSample, onQuestions, type Run, type RunHeader } from '../domain/run.ts';
import { suggest } from '../domain/suggest.ts';
import { groupBy } from '../scoring/group-by.ts';
import type { Recording } from '../store/recording.ts';
import { addLabel, versionOf } from '../store/versions.ts';
import { assess, isValid } from './assess.ts';
import { isSameRun } from './behaviour.ts';
import { changedFactors } from './changed-factors.ts';
import { historyOf, latestOfEach, newestOfEach } from './series.ts';

/** A run's id; or a label, `accepted` or `newest`, each of which names a run of every configuration that has one. */
export type RunName = number | string;

const isId = (name: RunName): boolean => /^\d+$/.test(String(name));

export function checkLabel(label: string | undefined): void {
  if (label === undefined) return;
  if (typeof label !== 'string' || !/^[^\s\p{C}-]\P{C}{0,59}$/u.test(label))
    throw new InputError('--label: give one line of up to 60 characters, such as "shorter-prompt".');
  if (isId(label) || ['accepted', 'newest'].includes(label))
    throw new InputError(`--label: "${label}" names runs already. Choose another, such as "v${label}".`);
}

export function labelRuns(recording: Recording, runs: readonly Run[], label: string | undefined): void {
  if (label !== undefined) for (const { id } of runs) addLabel(recording, id, label);
}

/** `flag` is the option that gave the name. */
export function runsNamed(recording: Recording, name: RunName, flag: string): RunHeader[] {
  if (name === 'accepted') return [...recording.runs.accepted().values()];
  if (name === 'newest') return [...latestOfEach(recording).values()];
  const all = historyOf(recording);
  const labelsOf = ({ id }: RunHeader): string[] => versionOf(recording, id).labels;
  const found = all.filter((run) => (isId(name) ? run.id === Number(name) : labelsOf(run).includes(String(name))));
  if (found.length > 0) return [...newestOfEach(found).values()];
  if (isId(name))
    throw new InputError(`${flag}: ${recording.path} has no finished run ${name}. \`samefacts runs\` lists its runs.`);
  const known = [...new Set([...all.flatMap(labelsOf), 'accepted', 'newest'])];
  throw new InputError(`${flag}: ${recording.path} has no run labelled "${name}". ${suggest(String(name), known)}`);
}

export function asVersion(run: Run, name?: RunName): Run {
  return { ...run, versionOf: run.config, config: name === undefined ? run.config : `${run.config}@${name}` };
}

/** A later day's run stands for the earlier days' too, and a forecast must not be compared with itself. */
export function withoutInherited(run: Run, at: number, versions: readonly Run[]): Run {
  const first = versions.find(({ versionOf }) => versionOf === run.versionOf) ?? run;
  if (versions.indexOf(first) === at || first.id === run.id || !run.madeBy) return run;
  const own = [...run.madeBy].filter(([question, { id }]) => first.madeBy?.get(question)?.id !== id);
  return own.length > 0 ? onQuestions(run, new Set(own.map(([question]) => question))) : run;
}

/** Leaves out each configuration whose versions are valid and did just the same, unless that is all of them. */
export function changedVersions(versions: Run[]): Run[] {
  const groups = [...groupBy(versions, ({ versionOf }) => versionOf).values()];
  const changed = groups.filter((own) => {
    const [first, ...later] = own as [Run, ...Run[]];
    const isSound = own.every((run) => isValid(assess(run, run)));
    return !isSound || later.length === 0 || later.some((run) => !isSameRun(first, run));
  });
  return changed.some((own) => own.length > 1) ? changed.flat() : versions;
}

/** Beside a sample every run is cut to its questions, so that scores and costs are of the same ones. */
export function onSampledQuestions(runs: Run[]): Run[] {
  const [first, ...others] = runs.filter(isSample);
  if (!first) return runs;
  const ids = [...first.citations.keys()].filter((id) => others.every(({ citations }) => citations.has(id)));
  if (ids.length === 0)
    throw new InputError('These partial runs have no question in common. Replay them together, or choose with --run.');
  return runs.map((run) => onQuestions(run, new Set(ids)));
}

/** What a run changed from an earlier one of its configuration. */
export function changedSince(from: RunHeader, to: RunHeader): string[] {
  const others = [
    from.code !== to.code && 'code',
    from.repeats !== to.repeats && 'repeats',
    from.generation !== to.generation && 'samples',
  ];
  return [...changedFactors(from.factors, to.factors), ...others.filter((name) => name !== false)];
}
