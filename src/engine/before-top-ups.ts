import type { Run } from '../domain/run.ts';
import { topUpHorizons } from '../history/top-ups.ts';
import type { ResolvedConfig } from '../scenario/resolve-configs.ts';
import { hasTopUps } from '../store/top-ups.ts';
import { runConfigs } from './run-configs.ts';
import type { Session } from './session.ts';

/**
 * Runs each configuration that has been topped up since it was accepted, on the evidence that it had then. A top-up
 * changes its forecasts without changing its behaviour, and the gate must tell the two apart.
 */
export async function runBeforeTopUps(
  session: Session,
  configs: readonly ResolvedConfig[],
  stored: boolean | undefined,
): Promise<Map<string, Run>> {
  const { recording } = session;
  const runs = new Map<string, Run>();
  if (!hasTopUps(recording)) return runs;
  const [accepted, now] = [recording.runs.accepted(), topUpHorizons(recording)];
  for (const config of configs) {
    const asIn = accepted.get(config.name);
    if (!asIn || [...topUpHorizons(recording, [asIn])].every(([key, until]) => now.get(key) === until)) continue;
    const [run] = await runConfigs(session, [config], { command: 'check', stored, asIn });
    if (run) runs.set(config.name, run);
  }
  return runs;
}
