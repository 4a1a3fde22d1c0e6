import * as z from 'zod';
import { isRecord } from '../domain/json.ts';
import { oneOf } from '../domain/validate.ts';

/**
 * An item of a list of guards: an object whose `tag` is a built-in's name or the user's function, or else that name or
 * function alone. The tag picks the one schema that judges it, so a fault is explained by the right guard.
 */
export function tagged<Named extends Record<string, z.ZodType>, Own extends z.ZodType, Bare>(
  tag: string,
  named: Named,
  own: Own,
): z.ZodType<z.output<Named[keyof Named] | Own>, z.input<Named[keyof Named] | Own> | Bare> {
  const unknown = z.looseObject({ [tag]: oneOf(tag, Object.keys(named)) });
  const schema = z.unknown().transform((given, context) => {
    const item = isRecord(given) ? given : { [tag]: given };
    const name = item[tag];
    const builtIn = typeof name === 'string' && Object.hasOwn(named, name) ? named[name] : undefined;
    const result = (typeof name === 'function' ? own : (builtIn ?? unknown)).safeParse(item, {
      error: ({ code, input }) => (code === 'invalid_type' && input === undefined ? 'missing; add it' : undefined),
    });
    for (const { path, message } of result.error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
    return result.data;
  });
  return schema.meta({
    // A getter, so that only the generator of the scenario's JSON Schema pays for this.
    get anyOf() {
      const bare = Object.entries(named).filter(([name, each]) => each.safeParse({ [tag]: name }).success);
      const objects = Object.values(named).map((each) => {
        const { $schema: _, ...object } = z.toJSONSchema(each, { io: 'input', unrepresentable: 'any' });
        return object;
      });
      return [{ enum: bare.map(([name]) => name) }, ...objects];
    },
  }) as never;
}
