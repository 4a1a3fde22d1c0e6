import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { typedPath } from '../domain/command-line.ts';
import type { ScenarioSource } from '../scenario/load-scenario.ts';
import { withRecording } from '../store/recording.ts';
import { LiveClient } from '../traffic/live/live-client.ts';
import { StartupTraffic } from '../traffic/startup-traffic.ts';

const RECORDING_PATH = /\brecording\s*:\s*(['"`])([^'"`$\n]+)\1/;

/**
 * A module that a scenario imports may connect to an MCP server, and wait for its answer, before the scenario has said
 * where its recording is. So until it has loaded, the path is read from its text.
 */
function recordingIn(file: string): string | undefined {
  const path = existsSync(file) ? readFileSync(file, 'utf8').match(RECORDING_PATH)?.[2] : undefined;
  return path && resolve(dirname(file), path);
}

/** Answers what a scenario's code asks as it loads. `known` gives the recording's path, once there is one to give. */
export function openStartup(source: ScenarioSource, live: boolean, known: () => string | undefined): StartupTraffic {
  const file = typeof source === 'string' ? resolve(source) : undefined;
  return new StartupTraffic({
    live,
    folder: file ? dirname(file) : process.cwd(),
    client: new LiveClient(),
    async peek(read) {
      const path = known() ?? (file && recordingIn(file));
      return path && existsSync(path) ? withRecording(typedPath(path), 'read', read) : undefined;
    },
  });
}
