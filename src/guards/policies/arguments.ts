import * as z from 'zod';
import { messageOf } from '../../domain/errors.ts';
import { isRecord } from '../../domain/json.ts';
import { knownKeys } from '../../domain/validate.ts';
import type { Call } from '../call.ts';
import { refuseDuplicateKey } from '../duplicate-key.ts';
import { block, modeSchema, type PolicyMaker } from '../policy.ts';

/** Not `instanceof`: the user's zod may be another copy than ours. */
export function isZodSchema(value: unknown): value is z.ZodType {
  return isRecord(value) && typeof value.safeParseAsync === 'function';
}

function compile(schema: z.ZodType | Record<string, unknown>): z.ZodType {
  if (isZodSchema(schema)) return schema;
  // Without one of these, JSON Schema accepts every value.
  if (!['type', 'anyOf', 'oneOf', 'allOf', 'enum', 'const', '$ref'].some((keyword) => keyword in schema)) {
    throw new Error('it has no "type". Start it with type: object');
  }
  return z.fromJSONSchema(schema);
}

const schemaSchema = z
  .custom<z.ZodType | Record<string, unknown>>(isRecord, 'expected a zod schema or a JSON Schema')
  .superRefine((schema, context) => {
    try {
      compile(schema);
    } catch (error) {
      context.addIssue(`not a usable JSON Schema: ${messageOf(error)}`);
    }
  });

export const argumentsSchema = knownKeys({
  policy: z.literal('arguments'),
  /** By the name of a tool, a search provider or a host. */
  schemas: z.record(z.string(), schemaSchema).optional(),
  mode: modeSchema.optional(),
});

function keysOf({ name, url, provider }: Call): (string | undefined)[] {
  return url ? [provider, url.host, url.hostname] : [name];
}

export const argumentSchemas: PolicyMaker<z.output<typeof argumentsSchema>> = ({ schemas = {} }) => {
  const compiled = new Map(Object.entries(schemas).map(([name, schema]) => [name, compile(schema)]));
  return () => ({
    async check(call) {
      const duplicate = refuseDuplicateKey(call.json);
      if (duplicate) return duplicate;
      const key = keysOf(call).find((name) => name !== undefined && compiled.has(name));
      const result = key === undefined ? undefined : await compiled.get(key)?.safeParseAsync(call.arguments);
      if (!result || result.success) return undefined;
      const faults = result.error.issues
        .slice(0, 5)
        .map(({ path, message }) => (path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message));
      return block(`the arguments do not fit the schema for ${key}: ${faults.join('; ')}.`);
    },
  });
};
