import { loadScenario, type ScenarioSource } from '../scenario/load-scenario.ts';
import { intercept } from '../traffic/interception.ts';
import { UnattributedRequests } from '../traffic/unattributed-requests.ts';
import type { ScenarioSettings } from '../transfer/import-inspector.ts';
import { openStartup } from './open-startup.ts';

/** How a scenario recognises and redacts traffic. Its code loads with the network closed, as it does for a replay. */
export async function settingsOf(scenario: ScenarioSource): Promise<ScenarioSettings> {
  const undo = intercept(new UnattributedRequests(openStartup(scenario, false, () => undefined)));
  try {
    const { settings, inspector } = await loadScenario(scenario);
    return { ...settings.evidence, redact: inspector.rules };
  } finally {
    await undo();
  }
}
