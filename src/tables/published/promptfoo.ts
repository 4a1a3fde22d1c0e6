import { sha256 } from '../../domain/hash.ts';
import { canonicalJson, isRecord } from '../../domain/json.ts';
import type { Published } from '../table.ts';

type Entry = Record<string, unknown>;

/** Its `failureReason` where the provider threw. An assertion that fails is 1, and also fills in `error`. */
const ERROR = 2;
const MODEL_GRADED = /llm-rubric|model-graded|factuality|g-eval|answer-relevance|context-|select-best|search-rubric/;

const entry = (value: unknown): Entry => (isRecord(value) ? value : {});
const entries = (value: unknown): Entry[] => (Array.isArray(value) ? value.filter(isRecord) : []);

/** The command line wraps the results twice, `evaluate()` once, and JSON Lines not at all. */
function resultsIn(file: unknown): Entry[] {
  const results = isRecord(file) ? resultsIn(file.results) : entries(file);
  return results.every((result) => 'promptIdx' in result && 'testCase' in result) ? results : [];
}

/** Each column of its table is named by whatever tells it from the others. */
function columnNames(results: Entry[]): Map<unknown, string> {
  const columns = new Map(
    results.map(({ promptIdx, provider, prompt }) => {
      const label = String(entry(prompt).label ?? '');
      const short = /^[^\n]{1,40}$/.test(label)
        ? label
        : (/^(\S{1,40}\.\w+): /.exec(label)?.[1] ?? `prompt ${Number(promptIdx) + 1}`);
      return [promptIdx, { provider: String(entry(provider).label || entry(provider).id), label, short }];
    }),
  );
  const varies = (part: 'provider' | 'label'): boolean =>
    new Set([...columns.values()].map((one) => one[part])).size > 1;
  const names = [...columns.values()].map(({ provider, short }) =>
    [(varies('provider') || !varies('label')) && provider, varies('label') && short].filter(Boolean).join(' / '),
  );
  const isTaken = (name: string): boolean => names.indexOf(name) !== names.lastIndexOf(name);
  return new Map(
    [...columns.keys()].map((key, at) => [
      key,
      isTaken(names[at] ?? '') ? `${names[at]} #${at + 1}` : (names[at] ?? ''),
    ]),
  );
}

function rowOf(result: Entry, config: string | undefined): Entry {
  const { vars = {}, assert = [], description, metadata } = entry(result.testCase);
  const grading = entry(result.gradingResult);
  const parts = [grading, ...entries(grading.componentResults)];
  const broken = parts.find((part) => entry(part.metadata).graderError);
  const threw =
    result.failureReason === undefined ? result.error && !result.gradingResult : result.failureReason === ERROR;
  const scores = { score: result.score, pass: result.success, ...entry(result.namedScores) };
  return {
    ...entry(metadata),
    ...entry(vars),
    // With --repeat, each repeat has a `testIdx` of its own, and would count as another question.
    question_id: `t${sha256(canonicalJson([vars, assert, description])).slice(0, 11)}`,
    text:
      description ||
      Object.values(entry(vars))
        .map((value) => (typeof value === 'string' ? value : canonicalJson(value)))
        .join(' | '),
    config,
    repeat: result.testIdx,
    answer: entry(result.response).output,
    scores: threw || broken ? {} : scores,
    reason: threw ? result.error : (broken ?? grading).reason,
    model_graded: entries(assert).some(({ type }) => MODEL_GRADED.test(String(type))),
  };
}

/** What `promptfoo eval --output` writes, as JSON, YAML or JSON Lines. Each prompt and provider is a configuration. */
export const promptfooResults: Published = (file) => {
  const results = resultsIn(file).toSorted(
    (a, b) => Number(a.promptIdx) - Number(b.promptIdx) || Number(a.testIdx) - Number(b.testIdx),
  );
  if (results.length === 0) return undefined;
  const names = columnNames(results);
  return { rows: results.map((result) => rowOf(result, names.get(result.promptIdx))), warnings: [] };
};
