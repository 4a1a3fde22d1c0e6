import { sha256 } from '../domain/hash.ts';
import { canonicalJson } from '../domain/json.ts';
import type { Question } from '../domain/question.ts';
import { emptyTally, type LoggedRequest, type Trial } from '../domain/trial.ts';
import type { Recording } from '../store/recording.ts';
import { questionIdOf, questionOf, readTrace, searchesOf, type Trace } from './traces/trace.ts';
import { forecastOf, type TraceForecast } from './traces/trace-forecast.ts';

export interface TraceFile {
  /** Parsed, and with no credential left in it. */
  data: unknown;
  place: string;
  /** The id that the user gave, if any. */
  question: string | undefined;
  /** The stored exchanges of its searches, in order. */
  exchanges: number[];
}

export interface ReadTrace extends TraceForecast, Pick<TraceFile, 'place' | 'exchanges'> {
  trace: Trace;
  question: string;
  /** Tells this trace from any other, whether or not its outcome was added since. Its trials carry it as their `requestsHash`. */
  hash: string;
}

export function readTraceFile({ data, place, question, exchanges }: TraceFile): ReadTrace {
  const trace = readTrace(data, place);
  const hash = sha256(canonicalJson({ ...trace, question: trace.question.question }));
  return { ...forecastOf(trace, place), trace, place, exchanges, hash, question: question ?? questionIdOf(trace) };
}

/** The first trace of a question describes it; a later one can only add its outcome. Returns any warnings. */
export function storeQuestions({ questions }: Recording, traces: ReadTrace[]): string[] {
  const stored = new Map(questions.list().map((question) => [question.id, question]));
  const changed = new Map<string, Question>();
  const warnings = traces.flatMap(({ trace, question: id, place }) => {
    const { outcome, ...described } = questionOf(trace, id);
    const known = changed.get(id) ?? stored.get(id);
    // Importing evidence leaves a question whose text is its id.
    const question = !known || known.text === id ? described : known;
    if (question !== known || (known.outcome === undefined && outcome !== undefined)) {
      changed.set(id, { ...question, outcome: known?.outcome ?? outcome });
    }
    if (outcome === undefined || outcome === (known?.outcome ?? outcome)) return [];
    return `${place}: its outcome is not the one stored for question "${id}", which stays. \`samefacts resolve\` corrects it.`;
  });
  questions.put([...changed.values()]);
  return warnings;
}

/** Stores the members and stages of a trace as trials, each with the searches that it made. */
export function storeTrials(recording: Recording, { trace, trials, question, exchanges, hash }: ReadTrace): Trial[] {
  const searches = searchesOf(trace);
  return trials.map((result) => {
    const requests = exchanges
      .filter((_, at) => searches[at]?.by === (result.stage ?? result.member))
      .map((id): LoggedRequest => {
        const { method, url, provider, query } = recording.exchanges.get(id);
        return { kind: 'search', served: 'live', method, url, provider, query, exchange: id, documents: null, at: 0 };
      });
    const tally = emptyTally();
    tally.evidence.live = requests.length;
    const id = recording.trials.nextId();
    const trial = { ...result, id, question, repeat: 0, tally, models: [], problems: [], requestsHash: hash };
    const timing = { startedAt: trace.created_at, durationMs: null, stderr: null };
    recording.trials.finish(trial, { requests, decisions: [] }, timing);
    return trial;
  });
}
