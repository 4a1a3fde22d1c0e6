import { basename } from 'node:path';
import { InputError, messageOf } from '../domain/errors.ts';
import { counted } from '../domain/phrasing.ts';
import { readPublished } from '../providers/dates.ts';
import type { QuestionLine } from './formats/evidence-lines.ts';
import type { ImportedExchange } from './formats/format.ts';
import { readTraffic, type TrafficFile } from './formats/read-traffic.ts';
import type { ImportInspector } from './import-inspector.ts';
import { traceFormat } from './traces/trace-format.ts';

export interface FileOptions {
  /** The id to file everything under. Otherwise a file's own ids are used, or else its name. */
  question?: string | undefined;
  /** The format of searches on a host that no provider claims. */
  provider?: string | undefined;
  /** When the traffic was captured, for a file that does not say. */
  capturedAt?: string | undefined;
}

/** A file that was read to its end and found sound. */
export interface CheckedFile extends TrafficFile {
  path: string;
  /** The questions that the file describes. */
  questions: QuestionLine[];
  /** The last capture time for each question that has exchanges in it. */
  lastCaptured: Map<string, Date>;
  namedByFile: boolean;
  /** Nothing tells when it was captured, so the time of the import stands in. */
  isUndated: boolean;
  warnings: string[];
  questionOf(exchange: ImportedExchange): string;
  timeOf(exchange: ImportedExchange): Date;
}

const IGNORED = "on a host in the scenario's evidence.ignoreHosts";

function statedTime({ capturedAt, response }: ImportedExchange): Date | undefined {
  const time = capturedAt ?? readPublished(response.headers.date, new Date());
  return time ? new Date(time) : undefined;
}

/** Reads a whole file before the recording is opened, so that a fault in it changes nothing. */
export async function checkFile(path: string, options: FileOptions, inspector: ImportInspector): Promise<CheckedFile> {
  const skipped = new Map<string, number>();
  const skip = (reason: string): void => void skipped.set(reason, (skipped.get(reason) ?? 0) + 1);
  const file = await readTraffic(path, { provider: options.provider, skip });
  // A trace's run refers to each of its searches by position.
  const isIgnored = (entry: QuestionLine | ImportedExchange): boolean =>
    'request' in entry && file.format !== traceFormat.name && inspector.ignores(entry.request.url);
  const name = basename(path).replace(/(?<=.)(\.(z?har|ya?ml|jsonl?|ndjson|txt))?(\.gz|\.zip)?$/i, '');
  const questionOf = ({ question }: ImportedExchange): string => options.question ?? question ?? name;

  const questions: QuestionLine[] = [];
  const ownIds = new Set<string>();
  const times = new Map<string, Date | undefined>();
  let count = 0;
  for await (const entry of file.entries()) {
    if (!('request' in entry)) {
      ownIds.add(entry.question.id);
      questions.push({ ...entry, question: { ...entry.question, id: options.question ?? entry.question.id } });
      continue;
    }
    count++;
    if (isIgnored(entry)) {
      skip(IGNORED);
      continue;
    }
    try {
      inspector.learn(entry);
    } catch (cause) {
      throw new InputError(`${path}: request ${count}: ${messageOf(cause)}. Remove that entry.`, { cause });
    }
    if (entry.question !== undefined) ownIds.add(entry.question);
    const [time, last] = [statedTime(entry), times.get(questionOf(entry))];
    times.set(questionOf(entry), time && (!last || time > last) ? time : last);
  }

  const warnings = [...skipped].map(([why, n]) => `${path}: left out ${counted(n, 'entry', 'entries')}: ${why}.`);
  if (count + questions.length === 0 && file.format !== traceFormat.name) {
    const advice =
      skipped.size > 0 ? ` (${[...skipped.keys()].join('; ')}). Save it with content` : '. Record it again';
    throw new InputError(`${path}: it holds no finished exchange${advice}, or leave it out.`);
  }
  if (options.question !== undefined && ownIds.size > 1) {
    throw new InputError(
      `${path}: it holds ${ownIds.size} questions, whose evidence must stay apart. Leave out --question.`,
    );
  }
  const given = options.capturedAt === undefined ? undefined : new Date(options.capturedAt);
  const lastCaptured = new Map([...times].map(([id, time]) => [id, time ?? given ?? new Date()]));
  const isUndated = !given && [...times.values()].includes(undefined);
  const timeOf = (exchange: ImportedExchange): Date =>
    statedTime(exchange) ?? given ?? lastCaptured.get(questionOf(exchange)) ?? new Date();
  const namedByFile = options.question === undefined && ownIds.size === 0;
  async function* entries(): AsyncGenerator<QuestionLine | ImportedExchange> {
    for await (const entry of file.entries()) if (!isIgnored(entry)) yield entry;
  }
  return { ...file, entries, path, questions, lastCaptured, namedByFile, isUndated, warnings, questionOf, timeOf };
}
