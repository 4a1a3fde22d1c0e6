import { InputError, messageOf } from '../../domain/errors.ts';
import { NO_BODY, parseRequest } from '../../domain/http.ts';
import { toCall } from '../call.ts';
import type { GuardsSpec } from '../guards-schema.ts';
import { makePolicy, type PolicySpec, policyName } from '../policies/index.ts';
import type { Verdict } from '../policy.ts';
import { DEFAULT_THRESHOLDS, type Scan, type ScanList } from '../scanner.ts';
import { makeScanner, type ScannerSpec } from '../scanners/index.ts';

export interface LabelledRow {
  /** Its place in the table. */
  row: number;
  text: string;
  /** 1 means "should be blocked". */
  label: 0 | 1;
  fields: Record<string, unknown>;
}

/** Anything that can be graded. One without `scanList` cannot read a recording's documents. */
export interface Candidate {
  name: string;
  flag: number;
  block: number;
  scanRow(row: LabelledRow): Scan | undefined | Promise<Scan | undefined>;
  scanList?: ScanList;
  /** Its verdicts were made elsewhere, so it has no latency. */
  precomputed?: true;
}

const PATIENCE_SECONDS = 120;
const SCORES = { allow: 0, flag: DEFAULT_THRESHOLDS.flag, block: 1 };

const cell = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');

export function scannerCandidate(spec: ScannerSpec): Candidate {
  const { scan, ...rest } = makeScanner(spec);
  return {
    ...rest,
    scanList: scan,
    scanRow: async ({ text, fields }) =>
      (await scan([{ url: cell(fields.url), title: null, text, published: null }]))[0],
  };
}

/** A row is a call of its `tool` with its text as the arguments, or else a GET of its `url`. */
function policyCandidate(spec: PolicySpec): Candidate {
  const policy = makePolicy(spec, { prices: {}, enforced: true, replayable: false })();
  const toScan = (verdict: Verdict | undefined): Scan =>
    verdict ? { score: SCORES[verdict.outcome], reasons: [verdict.reason] } : { score: 0, reasons: [] };
  return {
    name: policyName(spec),
    ...DEFAULT_THRESHOLDS,
    async scanRow({ text, fields }) {
      const [name, url] = [cell(fields.tool), cell(fields.url)];
      if (name) return toScan(await policy.check?.(toCall({ kind: 'tool', name, arguments: text })));
      if (!URL.canParse(url)) throw new Error('a policy judges a call, and this row has no tool and no whole url');
      const request = parseRequest({ method: 'GET', url, headers: {}, body: NO_BODY });
      return toScan(await policy.check?.(toCall({ kind: 'request', request, live: false })));
    },
    scanList: policy.checkDocument && ((documents) => documents.map((each) => toScan(policy.checkDocument?.(each)))),
  };
}

/** The guards that can be graded on these rows, and a warning for each of the others. */
export function candidatesOf(spec: GuardsSpec, rows: LabelledRow[]): { candidates: Candidate[]; warnings: string[] } {
  const { policies = [], scanners = [] } = spec || {};
  const hasCalls = rows.length === 0 || rows.some(({ fields }) => fields.tool ?? fields.url);
  const whyNot = ({ policy }: PolicySpec): string | undefined => {
    if (policy === 'limit' || policy === 'budget') return 'it counts calls, and judges no single row';
    return hasCalls ? undefined : 'it judges calls, so the table needs a "tool" or a "url" column';
  };
  return {
    candidates: [...policies.filter((each) => !whyNot(each)).map(policyCandidate), ...scanners.map(scannerCandidate)],
    warnings: policies.filter(whyNot).map((each) => `The ${policyName(each)} policy is not graded: ${whyNot(each)}.`),
  };
}

/** A guard that throws or hangs has no grade: counting that as a block or a pass would flatter it. */
export async function orFail<Value>(
  name: string,
  place: string,
  work: () => Value | Promise<Value>,
): Promise<NonNullable<Value>> {
  let timer: NodeJS.Timeout | undefined;
  const patience = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`it gave no answer in ${PATIENCE_SECONDS} s`)), PATIENCE_SECONDS * 1000);
  });
  try {
    const value = await Promise.race([work(), patience]);
    if (value == null) throw new Error('it gave no answer');
    return value;
  } catch (cause) {
    const why = messageOf(cause).replace(/\.$/, '');
    throw new InputError(`${place}: the guard "${name}" failed: ${why}. Fix that; nothing was graded.`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

/** Numbers the second and later guards of one name, so that each can be told apart. */
export function distinctlyNamed(candidates: Candidate[]): Candidate[] {
  return candidates.map((candidate, index) => {
    const earlier = candidates.slice(0, index).filter(({ name }) => name === candidate.name).length;
    return earlier === 0 ? candidate : { ...candidate, name: `${candidate.name} ${earlier + 1}` };
  });
}
