import { onTestFinished } from 'vitest';
import { jsonResponse } from '../../src/domain/http.ts';
import { commandPipeline } from '../../src/engine/command/command-pipeline.ts';
import { ROOT } from './workspace.ts';

export const INPUT = {
  question: { id: 'q1', text: 'Will Zürich see snow ☃ 😀?' },
  config: { model: 'small', prompt: '', params: {} },
  member: 0,
  repeat: 0,
};

/** Runs one trial of `command`. `seen` lists the requests that reached `respond`; `stderr` is what was kept. */
export function trialOf(command, { respond = async () => jsonResponse(0.5), signal, cwd = ROOT } = {}) {
  const pipeline = commandPipeline({ command }, cwd);
  onTestFinished(() => pipeline.close());
  const seen = [];
  const stderr = [];
  const result = pipeline.run(INPUT, {
    respond: (request, options) => {
      seen.push(request);
      return respond(request, options);
    },
    signal: signal ?? new AbortController().signal,
    keepStderr: (text) => stderr.push(text),
  });
  return { result, seen, stderr };
}

export const node = (source) => [process.execPath, '--input-type=module', '-e', source];
