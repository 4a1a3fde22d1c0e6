import * as z from 'zod';
import type { Json } from '../domain/json.ts';
import type { GuardsSpec } from './guards-schema.ts';
import { isZodSchema } from './policies/arguments.ts';
import { onlyPaces } from './policies/index.ts';

function sourceOf(value: unknown): string | undefined {
  if (typeof value === 'function') return String(value);
  if (!isZodSchema(value)) return undefined;
  try {
    return JSON.stringify(z.toJSONSchema(value, { unrepresentable: 'any', io: 'input' }));
  } catch {
    return 'a zod schema';
  }
}

/**
 * The guards as a factor of a configuration: plain data, or null where none can change a result. Raising a budget
 * to resume is therefore no change. Two closures can share their source and still differ, so `seen`, kept across a
 * scenario's configurations, numbers them.
 */
export function describeGuards(spec: GuardsSpec | undefined, seen = new Map<string, unknown[]>()): Json {
  const { mode = 'enforce', policies = [], scanners = [] } = spec || {};
  const listed = (guards: { mode?: string }[]): object[] | undefined =>
    guards.length > 0 ? guards.map((guard) => ({ ...guard, mode: guard.mode ?? mode })) : undefined;
  const lists = { policies: listed(policies.filter((policy) => !onlyPaces(policy))), scanners: listed(scanners) };
  if (!lists.policies && !lists.scanners) return null;
  const text = JSON.stringify(lists, (_key, value: unknown) => {
    const source = sourceOf(value);
    if (source === undefined) return value;
    const alike = [...new Set([...(seen.get(source) ?? []), value])];
    seen.set(source, alike);
    return alike[0] === value ? { source } : { source, variant: alike.indexOf(value) };
  });
  return JSON.parse(text);
}
