import { stringSimilarity } from 'string-similarity-js';
import { canonicalJson } from '../domain/json.ts';
import type { RequestIdentity } from './request-key.ts';

interface Difference {
  field: string;
  asked: string;
  recorded: string;
}

const COMPARED_CHARACTERS = 2000;
const SHOWN_CHARACTERS = 90;
const LEAD_CHARACTERS = 30;
const FIELDS_NAMED = 3;

function leavesOf(value: unknown, path: string, leaves: Map<string, string>): Map<string, string> {
  if (typeof value !== 'object' || value === null)
    return value === undefined ? leaves : leaves.set(path, canonicalJson(value));
  for (const [name, inner] of Object.entries(value)) leavesOf(inner, path ? `${path}.${name}` : name, leaves);
  return leaves;
}

function fieldsOf({ method, address, query, headers, json, form, bytes }: RequestIdentity): Map<string, string> {
  const leaves = leavesOf(json, '', leavesOf({ method, url: address, body: bytes, headers }, '', new Map()));
  for (const [name, values] of Object.entries({ ...query, ...form })) leaves.set(name, canonicalJson(values.join()));
  return leaves;
}

/** From 0 for the same letters to 1 for none in common. Trigrams are compared, so the order of words counts for little. */
export function textDistance(a: string, b: string): number {
  return 1 - stringSimilarity(` ${a.slice(0, COMPARED_CHARACTERS)} `, ` ${b.slice(0, COMPARED_CHARACTERS)} `, 3);
}

function differencesOf(asked: Map<string, string>, recorded: Map<string, string>): Difference[] {
  return [...new Set([...asked.keys(), ...recorded.keys()])]
    .filter((field) => asked.get(field) !== recorded.get(field))
    .map((field) => ({ field, asked: asked.get(field) ?? 'absent', recorded: recorded.get(field) ?? 'absent' }));
}

/** Long values are shown from just before the place where they part. */
function describe({ field, asked, recorded }: Difference): string {
  let same = 0;
  while (same < asked.length && asked[same] === recorded[same]) same++;
  const from = Math.max(asked.length, recorded.length) > SHOWN_CHARACTERS ? Math.max(0, same - LEAD_CHARACTERS) : 0;
  const excerpt = (text: string): string =>
    `${from > 0 ? '...' : ''}${text.slice(from, from + SHOWN_CHARACTERS)}${text.length > from + SHOWN_CHARACTERS ? '...' : ''}`;
  return `${field} is ${excerpt(asked)}, was ${excerpt(recorded)}`;
}

/** The recorded request that is most like the one asked, and in words how they differ. */
export function nearestRequest<Recorded extends { identity: RequestIdentity }>(
  asked: RequestIdentity,
  candidates: readonly Recorded[],
): { nearest: Recorded; difference: string } | undefined {
  const fields = fieldsOf(asked);
  const [best] = candidates
    .map((nearest) => {
      const differences = differencesOf(fields, fieldsOf(nearest.identity));
      const cost = differences.reduce((sum, { asked, recorded }) => sum + 0.1 + textDistance(asked, recorded), 0);
      return { nearest, differences, cost };
    })
    .sort((a, b) => a.cost - b.cost);
  if (!best) return undefined;
  const unnamed = best.differences.length - FIELDS_NAMED;
  const named = best.differences.slice(0, FIELDS_NAMED).map(describe).join('; ');
  return { nearest: best.nearest, difference: unnamed > 0 ? `${named}; and ${unnamed} more` : named };
}
