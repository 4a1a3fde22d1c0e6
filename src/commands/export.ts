import { createRequire } from 'node:module';
import type { Writable } from 'node:stream';
import { InputError } from '../domain/errors.ts';
import type { Exchange } from '../domain/exchange.ts';
import { KIND } from '../domain/question.ts';
import { suggest } from '../domain/suggest.ts';
import { Inspector } from '../evidence/inspector.ts';
import { requestKey } from '../evidence/request-key.ts';
import { exportOrder } from '../store/export-order.ts';
import { type Recording, withRecording } from '../store/recording.ts';
import { type QuestionLine, writeEvidenceLines } from '../transfer/formats/evidence-lines.ts';
import type { ExportedExchange, StatedFacts } from '../transfer/formats/format.ts';
import { writeHar } from '../transfer/formats/write-har.ts';
import { writePieces } from '../transfer/formats/write-pieces.ts';

export interface ExportOptions {
  /** A path, gzipped if it ends in .gz; or a stream, which is left open. */
  output: string | Writable;
  format: 'jsonl' | 'har';
  /** All of them when left out. */
  questions?: string[] | undefined;
  modelCalls?: boolean | undefined;
}

export interface Exported {
  questions: number;
  exchanges: number;
  modelCallsLeftOut: number;
  /** The evidence digest that the file imports back with; null for only some of the questions. */
  digest: string | null;
}

function questionLines(recording: Recording, wanted: string[] | undefined): QuestionLine[] {
  const questions = recording.questions.list().sort((a, b) => (a.id < b.id ? -1 : 1));
  const ids = questions.map(({ id }) => id);
  const unknown = wanted?.find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new InputError(`${recording.path} has no question "${unknown}". ${suggest(unknown, ids)}`);
  const resolutions = recording.questions.outcomeHistory().filter(({ source }) => source === 'resolve');
  const resolved = new Map(resolutions.map(({ question, outcome }) => [question, outcome ?? undefined]));
  return questions
    .filter(({ id }) => wanted?.includes(id) ?? true)
    .map((question) => ({
      question: resolved.get(question.id) === undefined ? question : { ...question, outcome: undefined },
      kind: question[KIND],
      resolved: resolved.get(question.id),
      digest: recording.questionDigest(question.id),
    }));
}

function statedFacts(recording: Recording, exchange: Exchange, inspector: Inspector): StatedFacts {
  const { kind, key, sample, failure, query } = exchange;
  const builtIn = inspector.provider(exchange.provider);
  const isLookup = kind === 'search' || kind === 'fetch';
  const asked = recording.exchanges.request(exchange);
  const again = inspector.inspect(asked, () => new Date(exchange.capturedAt)).request;
  return {
    key: requestKey(again, (isLookup && builtIn?.noise) || []) === key ? undefined : key,
    sample: sample || undefined,
    failure: failure
      ? { cause: failure.cause, message: failure.message, code: failure.code, attempt: failure.attempt }
      : undefined,
    lookup: isLookup && !builtIn ? { kind, query, documents: recording.documents.of(exchange) } : undefined,
  };
}

/** What is stored is redacted already. This takes out a key that the environment holds now and did not then. */
function exported(recording: Recording, exchange: Exchange, inspector: Inspector): ExportedExchange {
  const { question, kind, query, capturedAt, durationMs } = exchange;
  const stated = statedFacts(recording, exchange, inspector);
  const { scrubber } = inspector.secrets;
  const scrub = <Message extends { body: Buffer }>({ body, ...rest }: Message): Message =>
    ({ ...scrubber.json(rest), body: scrubber.bytes(body) }) as Message;
  return {
    ...{ question, capturedAt, durationMs, ...scrubber.json({ query, stated }) },
    provider: (kind !== 'model' && exchange.provider) || undefined,
    request: scrub(recording.exchanges.request(exchange)),
    response: scrub(recording.exchanges.response(exchange)),
  };
}

/** Writes a recording's evidence as JSON Lines or HAR, with one exchange in memory at a time. */
export function exportTraffic(path: string, options: ExportOptions): Promise<Exported> {
  const { output, format, modelCalls = false } = options;
  return withRecording(path, 'read', async (recording) => {
    recording.bodies.requireText();
    const inspector = new Inspector();
    const questions = questionLines(recording, options.questions);
    const inOrder = (modelCalls: boolean): number[] =>
      questions.flatMap(({ question }) => exportOrder(recording, question.id, { modelCalls }));
    const ids = inOrder(modelCalls);
    // A HAR is a timeline.
    if (format === 'har') ids.sort((a, b) => a - b);
    const exchanges = (function* () {
      for (const id of ids) yield exported(recording, recording.exchanges.get(id), inspector);
    })();
    const pieces =
      format === 'har'
        ? writeHar(exchanges, createRequire(import.meta.url)('../../package.json').version)
        : writeEvidenceLines(inspector.secrets.scrubber.json(questions), exchanges);
    await writePieces(output, pieces);
    return {
      questions: questions.length,
      exchanges: ids.length,
      modelCallsLeftOut: modelCalls ? 0 : inOrder(true).length - ids.length,
      digest: questions.length === recording.questions.list().length ? recording.evidenceDigest() : null,
    };
  });
}
