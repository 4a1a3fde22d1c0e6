import { InputError } from '../../domain/errors.ts';

export function conflict(path: string, what: string, fix: string): InputError {
  return new InputError(`${path} conflicts with the recordings before it: ${what}. Nothing was merged. ${fix}`);
}
