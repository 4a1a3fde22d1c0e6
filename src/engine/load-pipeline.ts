import { resolve } from 'node:path';
import { typedPath } from '../domain/command-line.ts';
import { InputError } from '../domain/errors.ts';
import type { Pipeline, PipelineInput, StageInput } from '../domain/pipeline.ts';
import { importModule, pipelineOf } from '../scenario/import-module.ts';
import type { LoadedScenario } from '../scenario/load-scenario.ts';
import type { ProgramPipeline } from '../scenario/schema.ts';
import { inContext, OURS } from '../traffic/trial-context.ts';
import type { TrialTraffic } from '../traffic/trial-traffic.ts';
import type { LoadOptions } from './command/load-command.ts';
import type { RunTrial, Seat } from './command/workers.ts';

export interface LoadedPipeline {
  /** A command's traffic reaches us only if its client uses the proxy. */
  isCommand: boolean;
  warnings?: string[];
  /** Called before `run`, to wait for a worker outside the trial's time limit. */
  reserve?(traffic: TrialTraffic, seat: Seat): Promise<void>;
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

async function loadProgram(
  program: ProgramPipeline,
  scenario: LoadedScenario,
  options: LoadOptions,
): Promise<LoadedPipeline> {
  const { loadCommand } = await import('./command/load-command.ts');
  const command = await inContext(OURS, () => loadCommand(program, scenario, options));
  const reserved = new WeakMap<TrialTraffic, RunTrial>();
  return {
    isCommand: true,
    warnings: command.warnings,
    async reserve(traffic, seat) {
      reserved.set(traffic, await inContext(OURS, () => command.reserve(seat)));
    },
    run(input, traffic, keepStderr) {
      const { respond, abandoned: signal, clock } = traffic;
      const trial = { respond, signal, now: clock?.startsAt, keepStderr, report: traffic.report.bind(traffic) };
      return inContext(OURS, () => reserved.get(traffic)?.(input, trial));
    },
    close: () => inContext(OURS, command.close),
  };
}

export async function loadPipeline(
  scenario: LoadedScenario,
  options: LoadOptions,
): Promise<LoadedPipeline | undefined> {
  const pipeline = await loadOnce(scenario, options);
  if (!pipeline || !scenario.settings.isolate) return pipeline;
  const { isolated } = await import('./isolation/isolated-pipeline.ts');
  return isolated(pipeline, scenario);
}

async function loadOnce(scenario: LoadedScenario, options: LoadOptions): Promise<LoadedPipeline | undefined> {
  const { settings, folder } = scenario;
  const { pipeline } = settings;
  if (pipeline === undefined) return undefined;
  if (typeof pipeline === 'object') return loadProgram(pipeline, scenario, options);
  const run = typeof pipeline === 'string' ? await importPipeline(resolve(folder, pipeline)) : pipeline;
  return {
    isCommand: false,
    run: (input) => run(input),
    close: async () => {},
  };
}
