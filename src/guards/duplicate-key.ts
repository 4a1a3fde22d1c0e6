import { duplicateKey } from '../domain/json-scan.ts';
import { block, type Verdict } from './policy.ts';

/** Parsers disagree on which of two equal keys wins, so the value that was checked may not be the one that is used. */
export function refuseDuplicateKey(json: string | undefined): Verdict | undefined {
  const key = json === undefined ? undefined : duplicateKey(json);
  return key === undefined
    ? undefined
    : block(`the JSON holds the key ${JSON.stringify(key.slice(0, 80))} twice. Send each key once.`);
}
