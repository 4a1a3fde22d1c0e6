import { typedPath } from '../domain/command-line.ts';
import { EVIDENCE_MODES, type EvidenceMode } from '../domain/study.ts';
import { oneOf } from '../domain/validate.ts';
import { latest } from '../history/series.ts';
import { isScenarioPath, type ScenarioSource } from '../scenario/load-scenario.ts';
import { Recording } from '../store/recording.ts';
import { FrozenRecording, type FrozenSettings } from '../traffic/serve/frozen-recording.ts';
import { withSession } from './session.ts';

export const modeSchema = oneOf('evidence mode', EVIDENCE_MODES).optional();

async function fromScenario(source: ScenarioSource): Promise<{ path: string; settings: FrozenSettings }> {
  const options = { access: 'read', offline: true, stored: true } as const;
  const { recording, settings, inspector } = await withSession(source, options, ({ scenario }) => scenario);
  return {
    path: typedPath(recording),
    settings: { ...settings.evidence, redact: inspector.rules, dropsLateDocuments: settings.leakage === 'drop' },
  };
}

/** Opens a recording, or a scenario's, for reading. A scenario also brings its own providers and matching rules. */
export async function openFrozen(source: ScenarioSource, mode: EvidenceMode | undefined): Promise<FrozenRecording> {
  const { path, settings } =
    typeof source === 'string' && !isScenarioPath(source) ? { path: source } : await fromScenario(source);
  const recording = new Recording(path, 'read');
  try {
    const dropsLateDocuments = latest(recording)?.study.leakage === 'drop';
    return new FrozenRecording(recording, { dropsLateDocuments, ...settings, mode: mode ?? settings?.mode ?? 'pool' });
  } catch (error) {
    recording.close();
    throw error;
  }
}
