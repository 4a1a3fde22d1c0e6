import { typedPath } from '../domain/command-line.ts';
import type { Session } from './session.ts';

/** The words that point another command at this session's scenario and recording. */
export function scenarioWords({ scenario, options }: Pick<Session, 'scenario' | 'options'>): string[] {
  const recording = options.recording === undefined ? [] : ['--recording', typedPath(scenario.recording)];
  return [scenario.file ? typedPath(scenario.file) : 'SCENARIO', ...recording];
}
