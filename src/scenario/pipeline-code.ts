import { resolve } from 'node:path';
import type { RunHeader } from '../domain/run.ts';
import { codeHash } from './code-hash.ts';
import type { LoadedScenario } from './load-scenario.ts';

/** An argument with another ending may be a log or an output, which the command itself changes. */
const SOURCE_OR_SETTINGS = /\.([cm]?[jt]sx?|py|rb|(ba|z)?sh|r|jl|go|php|pl|lua|java|jar|kts|json|ya?ml|toml|ini|md)$/i;

/** The hash of a scenario's pipeline as it stands, without loading it. Undefined where it has none. */
export function pipelineCode({ settings: { pipeline }, file, folder, stages }: LoadedScenario): string | undefined {
  if (pipeline === undefined) return undefined;
  const isCommand = typeof pipeline === 'object';
  const words = isCommand ? pipeline.command : typeof pipeline === 'string' ? [pipeline] : [];
  return codeHash({
    scenario: typeof pipeline === 'function' || stages.size > 0 ? file : undefined,
    files: words.filter((word, at) => at === 0 || SOURCE_OR_SETTINGS.test(word)).map((path) => resolve(folder, path)),
    texts: [...(isCommand ? pipeline.command.slice(1) : [pipeline]), ...stages.values()],
  });
}

/** Whether a run's trials came from a pipeline other than `code`. Of an imported run that is not known. */
export function isOfOtherCode(run: RunHeader, code: string | undefined): boolean {
  return code !== undefined && run.code !== code && run.command !== 'import' && run.code !== '';
}
