import type { Exchange, NewExchange } from '../domain/exchange.ts';
import { sha256 } from '../domain/hash.ts';
import { firstFew } from '../domain/phrasing.ts';
import { withKind } from '../domain/question.ts';
import type { Recording } from '../store/recording.ts';
import type { CheckedFile } from './check-file.ts';
import type { ImportInspector, Prepared } from './import-inspector.ts';

export interface ImportedFile {
  file: string;
  format: string;
  questions: string[];
  exchanges: number;
  /** Of those, how many the recording held already. */
  alreadyThere: number;
  searches: number;
  documents: number;
  modelCalls: number;
  /** Providers' errors and broken connections: logged, and never served. */
  failures: number;
}

export interface StoredFile {
  summary: ImportedFile;
  /** Every exchange's id, in the file's order. */
  ids: number[];
  warnings: string[];
}

const MOST_NOTES = 5;

function addQuestions(recording: Recording, file: CheckedFile, { inspector }: ImportInspector): void {
  const { questions } = recording;
  const described = new Map(file.questions.map((line) => [line.question.id, line]));
  const fresh = [...described.values()].filter(({ question }) => !questions.has(question.id));
  questions.put(fresh.map(({ question, kind }) => withKind(inspector.secrets.scrubber.json(question), kind)));
  for (const { question, resolved } of fresh) {
    const at = new Date().toISOString();
    if (resolved !== undefined)
      questions.addOutcome({ question: question.id, outcome: resolved, source: 'resolve', note: 'imported', at });
  }
  // The id stands in for the text until a scenario gives one.
  for (const [id, at] of file.lastCaptured) if (!questions.has(id)) questions.put([{ id, text: id }], at.toISOString());
}

function isSameAnswer(stored: Exchange, { status, responseBody, failure }: NewExchange): boolean {
  return stored.status === status && !stored.failure === !failure && stored.responseHash === sha256(responseBody);
}

function noteOn({ failure, unreadable, provider, url, model }: Prepared): string | undefined {
  if (failure) return `${provider ?? new URL(url).host} failed: "${failure.message}". It is logged, and never served.`;
  if (unreadable) return `${unreadable} It is kept as it is, and adds no documents.`;
  if (!model?.providerSearches.length) return undefined;
  return "a model searched inside its provider. What it read is not in the pool, and a new prompt can't be served it.";
}

/** Adds what the recording does not hold yet, so that importing a file twice is importing it once. */
export async function storeFile(
  recording: Recording,
  file: CheckedFile,
  inspector: ImportInspector,
): Promise<StoredFile> {
  addQuestions(recording, file, inspector);
  const ids = new Set<number>();
  const notes = new Set<string>();
  const counts = { alreadyThere: 0, searches: 0, documents: 0, modelCalls: 0, failures: 0 };
  let laterAnswers = 0;
  for await (const entry of file.entries()) {
    if (!('request' in entry)) continue;
    const exchange = { ...inspector.prepare(entry, file.timeOf(entry)), question: file.questionOf(entry) };
    const { question, sample, key, kind, failure } = exchange;
    const earlier = recording.exchanges.withKey(question, sample, key).filter(({ id }) => !ids.has(id));
    const same = earlier.find((stored) => isSameAnswer(stored, exchange));
    ids.add((same ?? recording.exchanges.add(exchange)).id);
    if (same) counts.alreadyThere++;
    else if (!failure && earlier.some((stored) => !stored.failure)) laterAnswers++;
    if (kind === 'search') counts.searches++;
    if (kind === 'model') counts.modelCalls++;
    if (failure) counts.failures++;
    counts.documents += exchange.documents.length;
    const note = noteOn(exchange);
    if (note && notes.size < MOST_NOTES) notes.add(note);
  }
  if (laterAnswers > 0) {
    notes.add(
      `${laterAnswers} of its requests had another answer already. That one is served first, and this one to a trial that asks again.`,
    );
  }
  const changed = file.questions.filter(
    ({ question, digest }) => digest && digest !== recording.questionDigest(question.id),
  );
  if (changed.length > 0) {
    const which = firstFew(changed.map(({ question }) => `"${question.id}"`));
    notes.add(
      `the evidence for ${which} does not have the digest that was exported: the file was edited, a credential was removed, or the recording held other evidence.`,
    );
  }
  const questions = [...new Set([...file.questions.map(({ question }) => question.id), ...file.lastCaptured.keys()])];
  return {
    summary: { file: file.path, format: file.format, questions, exchanges: ids.size, ...counts },
    ids: [...ids],
    warnings: [...file.warnings, ...[...notes].map((note) => `${file.path}: ${note}`)],
  };
}
