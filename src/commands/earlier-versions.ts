import { InputError } from '../domain/errors.ts';
import { isSample, type Run } from '../domain/run.ts';
import type { Session } from '../engine/session.ts';
import { asVersion, changedVersions, onSampledQuestions, type RunName, runsNamed } from '../history/versions.ts';
import { chooseConfigs } from '../scenario/load-scenario.ts';
import { applyScorers } from './apply-scorers.ts';

/**
 * Finds the runs that `against` names, before anything is paid for or accepted. What it returns puts each of them
 * before the new run of its configuration.
 */
export function earlierVersions(session: Session, against: RunName): (runs: Run[]) => Promise<Run[]> {
  const { recording, scenario, options } = session;
  const names = chooseConfigs(scenario, options.configs).map(({ name }) => name);
  const headers = runsNamed(recording, against, '--against').filter(({ config }) => names.includes(config));
  if (headers.length === 0)
    throw new InputError(
      `--against: "${against}" names no run of ${names.join(', ')}. \`samefacts runs\` lists the runs.`,
    );

  return async (runs) => {
    const loaded = headers.map(({ id }) => recording.runs.loadSoFar(id));
    const all = onSampledQuestions([...loaded, ...runs]);
    const [earlier, later] = [all.slice(0, loaded.length), all.slice(loaded.length)];
    // Marks on a few questions are not stored with a whole run, where they would stand among an older scorer's.
    const scored = earlier.map((run) => ({ ...run, id: all.some(isSample) ? 0 : run.id }));
    const undo = recording.undoPoint();
    if (!(await applyScorers(session, scored))) undo();
    const versions = later.flatMap((run) => {
      const at = earlier.findIndex(({ config }) => config === run.config);
      const old = earlier[at];
      return [...(old ? [asVersion({ ...old, judgements: scored[at]?.judgements }, against)] : []), asVersion(run)];
    });
    return changedVersions(versions);
  };
}
