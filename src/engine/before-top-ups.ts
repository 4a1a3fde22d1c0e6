import { isSample, type Run, type RunHeader } from '../domain/run.ts';
import { assess, isValid } from '../history/assess.ts';
import { changedFactors } from '../history/changed-factors.ts';
import { historyOf } from '../history/series.ts';
import { topUpHorizons } from '../history/top-ups.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { hasTopUps } from '../store/top-ups.ts';
import { runConfigs } from './run-configs.ts';
import type { Session } from './session.ts';

export interface SinceAccepted {
  /** The configuration now, on the evidence that it had when it was accepted. */
  before: Run;
  /** Its first valid run that was served all the top-ups. Not the latest, which any replay would replace. */
  toppedUp: RunHeader | undefined;
}

/**
 * For each configuration that has been topped up since it was accepted. A top-up changes its forecasts without
 * changing its behaviour, and the gate must tell the two apart.
 */
export async function runBeforeTopUps(
  session: Session,
  configs: readonly ResolvedConfig[],
  stored: boolean | undefined,
): Promise<Map<string, SinceAccepted>> {
  const { recording } = session;
  const runs = new Map<string, SinceAccepted>();
  if (!hasTopUps(recording)) return runs;
  const [accepted, now] = [recording.runs.accepted(), topUpHorizons(recording)];
  const hasAll = (run: RunHeader): boolean =>
    [...topUpHorizons(recording, [run])].every(([key, until]) => now.get(key) === until);
  for (const config of configs) {
    const asIn = accepted.get(config.name);
    if (!asIn || hasAll(asIn)) continue;
    const [before] = await runConfigs(session, [config], { command: 'check', stored, asIn });
    const toppedUp = historyOf(recording, { config: config.name })
      .filter((run) => !isSample(run) && changedFactors(asIn.factors, run.factors).length === 0 && hasAll(run))
      .find(({ id }) => isValid(assess(recording.runs.loadSoFar(id), { study: session.study })));
    if (before) runs.set(config.name, { before, toppedUp });
  }
  return runs;
}
