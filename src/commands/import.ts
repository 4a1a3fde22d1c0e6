import { existsSync } from 'node:fs';
import { InputError } from '../domain/errors.ts';
import { firstFew } from '../domain/phrasing.ts';
import { suggest } from '../domain/suggest.ts';
import type { InspectorSettings } from '../evidence/inspector.ts';
import { acceptFirstRuns } from '../history/accept-first.ts';
import { readPublished } from '../providers/dates.ts';
import { SEARCH_APIS } from '../providers/index.ts';
import type { ScenarioSource } from '../scenario/load-scenario.ts';
import { writeNewRecording } from '../store/new-recording.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { type CheckedFile, checkFile, type FileOptions } from '../transfer/check-file.ts';
import { ImportInspector } from '../transfer/import-inspector.ts';
import { type ImportedFile, type StoredFile, storeFile } from '../transfer/store-file.ts';
import { type ImportedRun, storeTraceRuns } from '../transfer/store-trace-runs.ts';
import { traceFormat } from '../transfer/traces/trace-format.ts';

export interface ImportOptions extends FileOptions {
  /** The recording, which is made if there is none. */
  into: string;
  /** A scenario whose own providers, sources, ignored hosts and redaction rules apply. */
  scenario?: ScenarioSource | undefined;
}

export interface Imported {
  files: ImportedFile[];
  /** The runs that traces brought. */
  runs: ImportedRun[];
  /** The recording's evidence digest, afterwards. */
  digest: string;
  warnings: string[];
}

function checkOptions({ question, provider, capturedAt }: ImportOptions, settings: InspectorSettings): FileOptions {
  if (question?.trim() === '') throw new InputError("--question is empty. Give the id of the scenario's question.");
  const known = [...(settings.providers ?? []), ...SEARCH_APIS].map(({ name }) => name);
  if (provider !== undefined && !known.includes(provider))
    throw new InputError(`--provider: unknown provider "${provider}". ${suggest(provider, known)}`);
  const time = capturedAt === undefined ? undefined : readPublished(capturedAt, new Date());
  if (time === null)
    throw new InputError(`--captured-at: "${capturedAt}" is not a date. Write it as 2026-02-11T09:30Z.`);
  return { question: question?.trim(), provider, capturedAt: time };
}

function sharedNames(files: CheckedFile[]): string[] {
  const ids = files.filter(({ namedByFile }) => namedByFile).flatMap(({ lastCaptured }) => [...lastCaptured.keys()]);
  return [...new Set(ids.filter((id, index) => ids.indexOf(id) < index))].map(
    (id) => `Several files are named "${id}", so they share one pool. To keep them apart, import each with --question.`,
  );
}

function undated(files: CheckedFile[]): string[] {
  const paths = files.filter(({ isUndated }) => isUndated).map(({ path }) => path);
  const effect = 'The time of this import stands in, for the leakage audit and for dates such as "4 days ago"';
  return paths.length > 0 ? [`No capture time in ${firstFew(paths)}. ${effect}; --captured-at sets it.`] : [];
}

/** Brings recorded traffic into a recording, redacted as live traffic is: all of the files, or none. */
export async function importTraffic(paths: string[], options: ImportOptions): Promise<Imported> {
  const settings = options.scenario
    ? await (await import('../engine/scenario-settings.ts')).settingsOf(options.scenario)
    : {};
  const fileOptions = checkOptions(options, settings);
  const inspector = new ImportInspector(settings, options.provider);
  const files: CheckedFile[] = [];
  for (const path of new Set(paths)) files.push(await checkFile(path, fileOptions, inspector));

  const fill = async (recording: Recording): Promise<Imported> => {
    const stored: StoredFile[] = [];
    for (const file of files) stored.push(await storeFile(recording, file, inspector));
    const { scrubber } = inspector.inspector.secrets;
    const traces = files.flatMap(({ format, data, path: place }, at) =>
      format === traceFormat.name
        ? { data: scrubber.json(data), place, question: fileOptions.question, exchanges: stored[at]?.ids ?? [] }
        : [],
    );
    const traced = storeTraceRuns(recording, traces);
    acceptFirstRuns(recording, traced.runs);
    return {
      runs: traced.runs.map(({ config, forecasts }) => ({ config, questions: forecasts.length })),
      files: stored.map(({ summary }) => summary),
      digest: recording.evidenceDigest(),
      warnings: [
        ...stored.flatMap(({ warnings }) => warnings),
        ...traced.warnings,
        ...undated(files),
        ...sharedNames(files),
      ],
    };
  };
  return existsSync(options.into) ? withRecording(options.into, 'write', fill) : writeNewRecording(options.into, fill);
}
