import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../domain/errors.ts';
import type { Pipeline } from '../../domain/pipeline.ts';
import { defaultOf, type Exports, jitiFactory, pipelineOf } from '../../scenario/import-module.ts';
import { type LoadedScenario, stagesOf } from '../../scenario/load-scenario.ts';
import type { ParsedScenario } from '../../scenario/schema.ts';
import type { TrialTraffic } from '../../traffic/trial-traffic.ts';
import type { LoadedPipeline } from '../load-pipeline.ts';
import { FreshModules } from './fresh-modules.ts';
import { ModuleSources } from './module-sources.ts';
import { startSandboxes } from './sandbox.ts';

/** The pipeline and its stages, each taken from a copy of the user's modules that is evaluated for one trial alone. */
export async function isolated(loaded: LoadedPipeline, scenario: LoadedScenario): Promise<LoadedPipeline> {
  const { settings, folder, place } = scenario;
  const { pipeline, isolate } = settings;
  const scenarioFile = scenario.file && realpathSync(scenario.file);
  if (!scenarioFile && (typeof pipeline === 'function' || scenario.stages.size > 0)) {
    throw new InputError(
      `${place}: isolate: a function that is already loaded cannot be loaded again for each trial. ` +
        "Give the path of the scenario's file, or of the pipeline's module.",
    );
  }
  const pipelineFile = typeof pipeline === 'string' ? realpathSync(resolve(folder, pipeline)) : undefined;
  const sources = new ModuleSources(await jitiFactory(), typeof isolate === 'object' ? isolate.packages : []);
  const sandboxes = startSandboxes();

  function withCopy(file: string | undefined, traffic: TrialTraffic, use: (exports: Exports) => unknown): unknown {
    const sandbox = sandboxes.open();
    traffic.onEnd(() => sandbox.close());
    return sandbox.run(async () => use((await new FreshModules(sources, sandbox).import(file as string)) as Exports));
  }
  const run: LoadedPipeline['run'] = (input, traffic) =>
    withCopy(pipelineFile ?? scenarioFile, traffic, (exports) =>
      (pipelineFile ? pipelineOf(exports) : (defaultOf(exports) as { pipeline?: Pipeline }).pipeline)?.(input),
    );
  return {
    ...loaded,
    ...(!loaded.isCommand && { run }),
    runStage: (name, input, traffic) =>
      withCopy(scenarioFile, traffic, (exports) =>
        stagesOf(defaultOf(exports) as ParsedScenario, place).get(name)?.(input),
      ),
    close() {
      sandboxes.close();
      return loaded.close();
    },
  };
}
