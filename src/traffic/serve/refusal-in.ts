import { jsonOf } from '../../domain/http.ts';
import { fieldsOf, textOf } from '../../providers/fields.ts';
import type { Reply } from '../responder.ts';

/** Why a request was not answered, where the reply is our own refusal. */
export function refusalIn({ status, body }: Reply): string | undefined {
  if (status !== 424 || !Buffer.isBuffer(body)) return undefined;
  const { type, message } = fieldsOf(fieldsOf(jsonOf(body)).error);
  return type === 'samefacts' ? textOf(message)?.replace(/^samefacts: /, '') : undefined;
}
