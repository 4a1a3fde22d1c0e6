import * as z from 'zod';
import { isRecord } from '../domain/json.ts';
import { suggest } from '../domain/suggest.ts';

/** Objects told apart by `key`. An unknown or missing tag is answered with the nearest known one. */
export function taggedUnion<Option extends z.ZodObject>(
  key: string,
  what: string,
  tags: readonly string[],
  options: readonly Option[],
): z.ZodType<z.output<Option>, z.input<Option>> {
  return z.discriminatedUnion(key, options as [Option, ...Option[]], {
    error: ({ input }) => {
      if (!isRecord(input)) return undefined;
      return input[key] === undefined
        ? `missing. Use one of: ${tags.join(', ')}.`
        : `unknown ${what} ${JSON.stringify(input[key])}. ${suggest(String(input[key]), tags)}`;
    },
  }) as z.ZodType<z.output<Option>, z.input<Option>>;
}
