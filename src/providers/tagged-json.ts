import { fieldsOf, spellingOf } from './fields.ts';

/** Marks a value that plain JSON would change or lose. */
const TAG = '$samefacts';

const REVIVERS: Record<string, (value: never) => unknown> = {
  Date: (text: string | null) => new Date(text ?? Number.NaN),
  Map: (entries: [unknown, unknown][]) => new Map(entries),
  Set: (items: unknown[]) => new Set(items),
  Float32Array: (items: number[]) => Float32Array.from(items),
  Float64Array: (items: number[]) => Float64Array.from(items),
  bigint: (digits: string) => BigInt(digits),
  number: (name: string) => Number(name),
};

function tag(this: Record<string, unknown>, key: string, plain: unknown): unknown {
  const value = this[key];
  if (value instanceof Date) return { [TAG]: 'Date', value: plain };
  if (value instanceof Map || value instanceof Set) return { [TAG]: value[Symbol.toStringTag], value: [...value] };
  if (value instanceof Float32Array || value instanceof Float64Array)
    return { [TAG]: value[Symbol.toStringTag], value: [...value] };
  const isOddNumber = typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  return isOddNumber ? { [TAG]: typeof value, value: String(value) } : plain;
}

/** A value as JSON data from which `fromTagged` gets it back. An instance of any other class becomes a plain object. */
export function toTagged(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, tag) ?? 'null');
}

export function fromTagged(data: unknown): unknown {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) => {
    const kind = spellingOf(fieldsOf(value)[TAG]);
    return Object.hasOwn(REVIVERS, kind) ? REVIVERS[kind]?.(fieldsOf(value).value as never) : value;
  });
}
