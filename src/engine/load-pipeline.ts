import { resolve } from 'node:path';
import { typedPath } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import type { Pipeline, PipelineInput, StageInput } from '../domain/pipeline.ts';
import { importModule, pipelineOf } from '../scenario/import-module.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import { inContext, OURS } from '../traffic/trial-context.ts';
import type { TrialTraffic } from '../traffic/trial-traffic.ts';

export interface LoadedPipeline {
  /** A command's traffic reaches us only if its client uses the proxy. */
  isCommand: boolean;
  run(input: PipelineInput, traffic: TrialTraffic, keepStderr: (text: string) => void): unknown;
  /** In place of the scenario's own stage, where each trial has its own copy. */
  runStage?(name: string, input: StageInput, traffic: TrialTraffic): unknown;
  close(): Promise<void>;
}

async function importPipeline(path: string): Promise<Pipeline> {
  const found = pipelineOf(await importModule(path));
  if (!found) throw new InputError(`${typedPath(path)} exports no pipeline. Make the function its default export.`);
  return found;
}

export async function loadPipeline(scenario: LoadedScenario): Promise<LoadedPipeline | undefined> {
  const pipeline = await loadOnce(scenario);
  if (!pipeline || !scenario.settings.isolate) return pipeline;
  const { isolated } = await import('./isolation/isolated-pipeline.ts');
  return isolated(pipeline, scenario);
}

async function loadOnce(scenario: LoadedScenario): Promise<LoadedPipeline | undefined> {
  const { settings, folder } = scenario;
  const { pipeline } = settings;
  if (pipeline === undefined) return undefined;
  if (typeof pipeline === 'object') {
    const { commandPipeline } = await import('./command/command-pipeline.ts');
    const command = commandPipeline(pipeline, folder);
    return {
      isCommand: true,
      run: (input, { respond, abandoned: signal }, keepStderr) =>
        inContext(OURS, () => command.run(input, { respond, signal, keepStderr })),
      close: () => inContext(OURS, () => command.close()),
    };
  }
  const run = typeof pipeline === 'string' ? await importPipeline(resolve(folder, pipeline)) : pipeline;
  return {
    isCommand: false,
    run: (input) => run(input),
    close: async () => {},
  };
}
