import { remembered } from '../domain/remembered.ts';

export const REDACTED = 'REDACTED';

/** A user's additions to redaction, as a scenario's `redact` gives them. */
export interface RedactionRules {
  /** Headers, query parameters and body fields that also carry credentials. */
  names: string[];
  /** Texts to remove wherever they appear. */
  values: string[];
  /** Query parameters and body fields that look like credentials and are not. */
  keep: string[];
}

const CERTAIN_FIELD = new RegExp(
  '(api(key|token|secret)|(access|secret|private|subscription|auth|app|consumer)key|accesskeyid|' +
    '(access|auth|authorization|refresh|session|security|bearer|private|subscription)token|^idtoken|' +
    '(client|app|consumer)secret|clientassertion|password|passwd|authorization|^x(amz|goog)(signature|credential))$',
);
const POSSIBLE_FIELD =
  /^((user|service|registration|licen[cs]e|developer|client|ws)?key|token|secret|auth|sig|signature|appid|jwt|assertion)$/;
const CREDENTIAL_HEADER =
  /(^|[-_])(key|apikey|token|secret|auth|authorization|authentication|signature|password|credentials?|jwt|cookie)([-_]|$)/;
const HARMLESS_HEADER = /idempotency|^sec-websocket|^surrogate-key$|cache-key$|(next|page|continuation)-token$/;
const PLACEHOLDER = new RegExp(
  '^(sk-|tvly-)?(none|null|undefined|empty|x*|dummy|fake|test|mock|placeholder|unused|offline|redacted|filtered|' +
    'changeme|secret|password|anything|ollama|lm-?studio|local|your|no|not[-_ ]?(needed|set|used|required))' +
    '([-_ ]?api)?([-_ ]?(key|token))?([-_ ](here|required|needed))?$',
  'i',
);
const ONE_WORD = /^([A-Za-z][a-z]{0,14}|[A-Z]{1,15})$/;
const WORDS = /^[A-Za-z][a-z]{0,14}([-_/. ]([A-Za-z][a-z]{0,14}|\d{1,4}))+$/;
const SECRET_WORD = /^(sk|tvly)-|key|secret|token|pass/i;
const SHORTEST_SECRET = 8;
/** `key` is the likeliest of these names to select a record, so its value must be longer. */
const SHORTEST_BARE_KEY = 12;

const squash = remembered((name) => name.toLowerCase().replace(/[^a-z0-9]/g, ''));
const isCertainField = remembered((name) => CERTAIN_FIELD.test(squash(name)));
const isKnownHeader = remembered(
  (name) => (CREDENTIAL_HEADER.test(name) || isCertainField(name)) && !HARMLESS_HEADER.test(name),
);

/** A dummy value that people give an SDK which demands a key, such as `none`. */
export function isPlaceholder(value: string): boolean {
  return value.length < 40 && PLACEHOLDER.test(value);
}

/** Whether a credential is distinctive enough to remove from documents: an ordinary word there is only a word. */
export function looksSecret(value: string): boolean {
  return value.length >= SHORTEST_SECRET && !isPlaceholder(value) && !ONE_WORD.test(value);
}

/** A slug or a setting, such as `us-election-2026`. Where its name leaves doubt, documents that repeat it keep it. */
export function readsAsWords(value: string): boolean {
  return WORDS.test(value) && !SECRET_WORD.test(value);
}

export function isCredentialHeader(name: string, extraNames: readonly string[]): boolean {
  return isKnownHeader(name) || extraNames.some((extra) => squash(extra) === squash(name));
}

/**
 * `certain` goes by the name alone. `guessed` is a name such as `key`, which may as well select a record, with a value
 * that looks like a credential.
 */
export function credentialField(
  name: string,
  value: string,
  { names, keep }: Pick<RedactionRules, 'names' | 'keep'>,
): 'certain' | 'guessed' | undefined {
  if (keep.includes(name)) return undefined;
  const squashed = squash(name);
  if (isCertainField(name) || names.some((extra) => extra === name || squash(extra) === (squashed || name))) {
    return 'certain';
  }
  if (!POSSIBLE_FIELD.test(squashed)) return undefined;
  const isLongEnough = squashed !== 'key' || value.length >= SHORTEST_BARE_KEY;
  const opaque = isLongEnough && looksSecret(value) && !/\s|^\d{4}-\d\d-\d\d/.test(value);
  return opaque || isPlaceholder(value) ? 'guessed' : undefined;
}
