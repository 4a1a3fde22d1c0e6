import { inspect } from 'node:util';
import { isRecord, type JsonObject } from '../domain/json.ts';
import type { TrialResult } from '../domain/run.ts';
import { isProbability } from '../scoring/sample.ts';

const BLANK = { probability: null, confidence: null, rationale: null, reason: null, details: null };

export function failedResult(reason: string): TrialResult {
  return { ...BLANK, status: 'failed', reason };
}

const show = (value: unknown): string =>
  inspect(value, { depth: 1, maxStringLength: 200, maxArrayLength: 5, breakLength: Infinity });

function detailsOf(details: unknown): JsonObject | null | undefined {
  try {
    return details === undefined || details === null
      ? null
      : isRecord(details)
        ? JSON.parse(JSON.stringify(details))
        : undefined;
  } catch {
    return undefined;
  }
}

/** What a pipeline or stage returned. Anything but a probability or an abstention is a failure, never a default. */
export function readResult(returned: unknown, who: string): TrialResult {
  const wrong = (what: string, fix: string): TrialResult => failedResult(`${who} returned ${what}. ${fix}`);
  const fields = isRecord(returned) ? returned : { probability: returned };
  const { probability, abstain = null, rationale = null, confidence = null } = fields;
  const details = detailsOf(fields.details);
  if (details === undefined) return wrong('details that are not JSON', 'Make `details` a plain object.');
  if (abstain !== null && abstain !== false) {
    return {
      ...BLANK,
      status: 'abstained',
      reason: typeof abstain === 'string' ? abstain : 'no reason was given',
      details,
    };
  }
  if (!isProbability(probability)) {
    const what =
      isRecord(returned) && probability !== undefined ? `the probability ${show(probability)}` : show(returned);
    return wrong(what, 'Return a number from 0 to 1, { probability, rationale } or { abstain: reason }.');
  }
  if (confidence !== null && !isProbability(confidence)) {
    return wrong(`the confidence ${show(confidence)}`, 'Make it a number from 0 to 1, or put it under `details`.');
  }
  if (rationale !== null && typeof rationale !== 'string')
    return wrong(`the rationale ${show(rationale)}`, 'Make it text.');
  return { ...BLANK, status: 'ok', probability, confidence, rationale, details };
}
