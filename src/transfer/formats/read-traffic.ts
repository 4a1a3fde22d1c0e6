import { InputError } from '../../domain/errors.ts';
import { parseExact } from '../../domain/exact-json.ts';
import { tryParseJson } from '../../domain/json.ts';
import { complaintIn } from '../../providers/complaint.ts';
import { parseJsonValues } from '../../tables/text/parse-json.ts';
import { readLargeText } from '../../tables/text/read-text.ts';
import { traceFormat } from '../traces/trace-format.ts';
import { attachmentsBeside, readArchive } from './archive.ts';
import { modelBody, searchBody } from './bare-body.ts';
import { CASSETTES } from './cassette.ts';
import { parseCassetteYaml } from './cassette-yaml.ts';
import { FIRST_LINE, type QuestionLine, readEvidenceLines } from './evidence-lines.ts';
import type { ImportedExchange, ReadOptions, TrafficFormat } from './format.ts';
import { har } from './har.ts';
import { nock } from './nock.ts';
import { isDatabase, peek, streamLines } from './stream-lines.ts';

/** A file is read by the first that recognises it, whatever its name ends in. */
const FORMATS: TrafficFormat[] = [har, ...CASSETTES, nock, traceFormat, searchBody, modelBody];

export interface TrafficFile {
  format: string;
  /** The parsed file; undefined for our own export, which is never held in memory. */
  data?: unknown;
  /** May be called again. */
  entries(): AsyncIterable<QuestionLine | ImportedExchange> | Iterable<ImportedExchange>;
}

function parse(text: string, path: string): unknown {
  if (!/^\s*([[{]|\/[/*])/.test(text)) return parseCassetteYaml(text, path);
  const { values } = parseJsonValues(text, path);
  return values.length === 1 ? values[0] : values;
}

function unknownFormat(data: unknown, path: string): InputError {
  if (complaintIn(data)) return new InputError(`${path}: this is a provider's error, with no results. Leave it out.`);
  const known = [...FORMATS.map(({ name }) => name), "samefacts' JSON Lines"].join(', ');
  return new InputError(
    `${path}: this is not recorded traffic of a kind that can be read. Give one of these: ${known}.`,
  );
}

export async function readTraffic(path: string, options: ReadOptions): Promise<TrafficFile> {
  const ours = (lines: () => AsyncIterable<string> | string[]): TrafficFile => ({
    format: 'JSON Lines',
    entries: () => readEvidenceLines(lines(), path),
  });
  const start = peek(path);
  if (start && FIRST_LINE.test(start.text)) return ours(() => streamLines(path, start));
  if (isDatabase(start))
    throw new InputError(`${path}: this is a database. To join two recordings, use \`samefacts merge\`.`);
  if (/^\d+:\d+:[a-z_]+[;,]/.test(start?.text ?? '')) {
    const command = 'mitmdump --no-server --rfile FILE --set hardump=flows.har';
    throw new InputError(`${path}: this is mitmproxy's own flow file. Make a HAR of it with \`${command}\`.`);
  }
  const archive = start && (await readArchive(path, start));
  const text = archive?.text ?? (await readLargeText(path));
  if (FIRST_LINE.test(text)) return ours(() => text.trimEnd().split('\n'));

  const data = await parse(text, path);
  const format = FORMATS.find(({ recognises }) => recognises(data));
  if (!format) throw unknownFormat(data, path);
  const exact = format.exactNumbers && tryParseJson(text) !== undefined ? parseExact(text) : undefined;
  const attachment = archive?.attachment ?? attachmentsBeside(path);
  const exchanges = format.read(exact ?? data, path, { ...options, attachment });
  return { format: format.name, data, entries: () => exchanges };
}
