import * as z from 'zod';
import { InputError } from '../domain/errors.ts';

/** A strict object that answers an unknown key with the known ones. */
export function only<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key "${issue.keys.join('", "')}". Use one of: ${Object.keys(shape).join(', ')}.`
        : undefined,
  });
}

export function readOptions<Schema extends z.ZodType>(schema: Schema, value: unknown, name: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${[name, ...path].join('.')}: ${message}`);
  throw new InputError(`The forecaster's ${faults.join('; ')}`);
}
