import * as z from 'zod';
import { InputError } from './errors.ts';
import { suggest } from './suggest.ts';

type Issue = z.core.$ZodIssue;

/** A strict object whose unknown keys are answered with the nearest known one. */
export function knownKeys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => `unknown key "${key}". ${suggest(key, Object.keys(shape))}`).join(' ')
        : undefined,
  });
}

/** One of a list of names; anything else is answered with the nearest of them. */
export function oneOf<const Names extends readonly string[]>(
  what: string,
  names: Names,
): z.ZodEnum<z.core.util.ToEnum<Names[number]>> {
  return z.enum(names, {
    error: ({ input }) =>
      input === undefined
        ? `the ${what} is missing. Use one of: ${names.join(', ')}.`
        : `unknown ${what} ${JSON.stringify(input)}. ${suggest(String(input), names)}`,
  });
}

/** Of a union's branches, those that the value has the shape for explain the fault; the rest are noise. */
function explain(issue: Issue, prefix: PropertyKey[]): string[] {
  const path = [...prefix, ...issue.path];
  if (issue.code === 'invalid_union') {
    const wrongShape = (inner: Issue): boolean =>
      inner.path.length === 0 && (inner.code === 'invalid_type' || inner.code === 'custom');
    const [closest] = issue.errors.filter((branch) => !branch.some(wrongShape)).sort((a, b) => a.length - b.length);
    if (closest) return closest.flatMap((inner) => explain(inner, path));
  }
  return [path.length > 0 ? `${z.core.toDotPath(path)}: ${issue.message}` : issue.message];
}

const sayMissing: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'invalid_type' && issue.input === undefined ? `missing; add it (${issue.expected})` : undefined;

/** Parses the user's value, or throws one InputError that lists every fault under `place`. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, place: string): z.output<Schema> {
  const result = schema.safeParse(value, { error: sayMissing });
  if (result.success) return result.data;
  const faults = result.error.issues.flatMap((issue) => explain(issue, []));
  throw new InputError(faults.length === 1 ? `${place}: ${faults[0]}` : `${place}:\n  ${faults.join('\n  ')}`);
}

/** A schema for a user's function. */
export function functionOf<Fn>(message = 'expected a function'): z.ZodType<Fn, Fn> {
  return z.custom<Fn>((value) => typeof value === 'function', message);
}
