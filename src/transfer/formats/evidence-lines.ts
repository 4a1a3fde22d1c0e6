import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import { InputError, messageOf } from '../../domain/errors.ts';
import { parseExact, stringifyExact } from '../../domain/exact-json.ts';
import { type HeaderMap, jsonOf } from '../../domain/http.ts';
import { canonicalJson, isRecord, tryParseJson } from '../../domain/json.ts';
import { KIND_NAMES, type KindName, type Outcome, type Question } from '../../domain/question.ts';
import { knownKeys, validate } from '../../domain/validate.ts';
import { KINDS } from '../../kinds/index.ts';
import { parseJson } from '../../tables/text/parse-json.ts';
import type { ExportedExchange, ImportedExchange } from './format.ts';
import { fromBase64, recordedRequest, recordedResponse } from './recorded-message.ts';
import { hash, STATED_FACTS, time } from './stated-facts.ts';

const VERSION = 1;
export const FIRST_LINE = /^\s*\{[^{}]{0,40}"samefacts"\s*:\s*"evidence"/;

/** `resolved` is an outcome that `resolve` gave. `digest` is of the question's evidence, when it was exported. */
export interface QuestionLine {
  question: Question;
  /** Absent for yes or no. */
  kind?: KindName | undefined;
  resolved?: Outcome;
  digest?: string;
}

const outcome = z.union([z.number(), z.string(), z.array(z.string())]).optional();
const message = {
  headers: z.record(z.string(), z.string()).default({}),
  json: z.unknown().optional(),
  text: z.string().optional(),
  base64: z.string().optional(),
};

const questionLine = knownKeys({
  question: z.looseObject({ id: z.string().min(1), text: z.string(), asOf: z.string().optional(), outcome }),
  kind: z.enum(KIND_NAMES).optional(),
  resolved: outcome,
  digest: hash.optional(),
}).transform((line, context): QuestionLine => {
  const { readFields, readOutcome } = KINDS[line.kind ?? 'binary'];
  try {
    const question = { ...line.question, ...readFields(line.question) };
    const read = (given: Outcome | undefined): Outcome | undefined =>
      given === undefined ? undefined : readOutcome(given, question);
    return { ...line, question: { ...question, outcome: read(question.outcome) }, resolved: read(line.resolved) };
  } catch (error) {
    context.addIssue(`question "${line.question.id}": ${messageOf(error)}`);
    return z.NEVER;
  }
});

const exchangeLine = knownKeys({
  question: z.string().min(1),
  provider: z.string().optional(),
  query: z.string().optional(),
  capturedAt: time,
  ...STATED_FACTS,
  request: knownKeys({ method: z.string(), url: z.string(), ...message }),
  response: knownKeys({ status: z.int(), ...message }),
});

/** The most readable spelling that gives back the same bytes. */
function spell({ headers, body }: { headers: HeaderMap; body: Buffer }): object {
  if (body.length === 0) return { headers };
  if (!isUtf8(body)) return { headers, base64: body.toString('base64') };
  const [text, json] = [body.toString(), jsonOf(body)];
  try {
    return JSON.stringify(json) === text ? { headers, json } : { headers, text };
  } catch {
    return { headers, text };
  }
}

/** Our JSON Lines: a heading, the questions, one exchange to a line, and a last line that shows the file is whole. */
export function* writeEvidenceLines(
  questions: QuestionLine[],
  exchanges: Iterable<ExportedExchange>,
): Generator<string> {
  yield `${JSON.stringify({ samefacts: 'evidence', version: VERSION })}\n`;
  for (const question of questions) yield `${canonicalJson(question)}\n`;
  for (const { question, provider, query, capturedAt, stated = {}, request, response } of exchanges) {
    const { lookup, ...facts } = stated;
    const line = {
      ...{ question, provider, query: query ?? undefined, capturedAt, ...facts },
      request: { method: request.method, url: request.url, ...spell(request) },
      response: { status: response.status, ...spell(response) },
      lookup,
    };
    yield `${JSON.stringify(line)}\n`;
  }
  yield '{"end":true}\n';
}

function exchangeOf(line: z.output<typeof exchangeLine>, place: string): ImportedExchange {
  const { question, provider, capturedAt, key, sample, failure, lookup, request, response } = line;
  const recorded = ({ headers, json, text = '', base64 }: typeof request | typeof response) => ({
    headers: Object.entries(headers),
    body: base64 ? fromBase64(base64, place) : Buffer.from(json === undefined ? text : stringifyExact(json)),
    place,
  });
  const neverAnswered = failure !== undefined && response.status === 0;
  const { headers, body, status } = recordedResponse(neverAnswered ? 500 : response.status, recorded(response));
  return {
    ...{ question, provider, capturedAt, stated: { key, sample, failure, lookup } },
    request: recordedRequest(request.method, request.url, recorded(request)),
    response: { status: neverAnswered ? 0 : status, headers, body },
  };
}

export async function* readEvidenceLines(
  lines: AsyncIterable<string> | Iterable<string>,
  path: string,
): AsyncGenerator<QuestionLine | ImportedExchange> {
  let [number, isWhole] = [0, false];
  for await (const text of lines) {
    const place = `${path}, line ${++number}`;
    if (text.trim() === '') continue;
    const strict = tryParseJson(text);
    const line = strict ?? parseJson(text, path, number);
    if (!isRecord(line)) throw new InputError(`${place}: expected a JSON object. Export the file again.`);
    isWhole = line.end === true;
    if ('samefacts' in line && line.version !== VERSION)
      throw new InputError(`${place}: this samefacts reads version ${VERSION} of this format only. Upgrade samefacts.`);
    if (isWhole || 'samefacts' in line) continue;
    yield isRecord(line.question)
      ? validate(questionLine, line, place)
      : exchangeOf(validate(exchangeLine, (strict && parseExact(text)) ?? line, place), place);
  }
  if (!isWhole)
    throw new InputError(`${path}: it stops at line ${number}, without {"end":true}. Copy or export it again.`);
}
