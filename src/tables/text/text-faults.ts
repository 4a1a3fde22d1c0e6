import { InputError } from '../../domain/errors.ts';
import { LIMITS } from '../../domain/limits.ts';

/** `place`, with the line and column of an offset in its text. */
export function at(place: string, text: string, offset: number, firstLine = 1): string {
  let line = firstLine;
  let start = 0;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
    line++;
    start = end + 1;
  }
  return `${place}, line ${line}, column ${offset - start + 1}`;
}

export function emptyFile(place: string): InputError {
  return new InputError(`${place}: it is empty. Check that it was saved.`);
}

export function tooDeep(place: string): InputError {
  return new InputError(`${place}: nested more than the limit of ${LIMITS.nesting} levels deep. Flatten it.`);
}
