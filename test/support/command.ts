import { onTestFinished } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { openLauncher } from '../../src/engine/command/launcher.ts';
import { runCommand } from '../../src/engine/command/run-command.ts';
import { withRecording } from '../../src/store/recording.ts';
import { ROOT } from './workspace.ts';

export const INPUT = {
  question: { id: 'q1', text: 'Will Zürich see snow ☃ 😀?' },
  config: { model: 'small', prompt: '', params: {} },
  member: 0,
  repeat: 0,
};

/**
 * Runs one trial of `command`. `seen` lists the requests that reached `respond`, `stderr` is what was kept, and
 * `problems` what was reported.
 */
export function trialOf(command, { respond = async () => jsonResponse(0.5), signal, now, ...options } = {}) {
  const opening = openLauncher({ cwd: ROOT, ...options });
  onTestFinished(async () => (await opening).close());
  const [seen, stderr, problems] = [[], [], []];
  const result = opening.then((launcher) =>
    runCommand(launcher, command, INPUT, {
      respond: (request, options) => {
        seen.push(request);
        return respond(request, options);
      },
      signal: signal ?? new AbortController().signal,
      now,
      keepStderr: (text) => stderr.push(text),
      report: (problem) => problems.push(problem),
    }),
  );
  return { result, seen, stderr, problems };
}

export const node = (source) => [process.execPath, '--input-type=module', '-e', source];

/** The trials of a recording's last run. */
export const trialsIn = ({ recording }) =>
  withRecording(recording, 'read', ({ runs, trials }) =>
    runs.load(runs.finished().at(-1).id).trials.map(({ id }) => trials.get(id)),
  );

/** Each configuration's probabilities, in the order of the questions. */
export const probabilities = ({ configs, rows }) =>
  Object.fromEntries(configs.map(({ name }, at) => [name, rows.map(({ forecasts }) => forecasts[at].probability)]));
