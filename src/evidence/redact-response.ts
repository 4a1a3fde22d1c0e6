import { type HeaderMap, jsonOf } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import { looksSecret, REDACTED, type RedactionRules } from './credential-names.ts';
import { replaceJsonFields } from './json-text.ts';
import { type Found, redactPairs } from './redact-request.ts';

/** Bodies are stored decoded and served whole, so the headers about their transport would be false. */
const TRANSPORT_HEADERS = [
  'content-encoding',
  'content-length',
  'transfer-encoding',
  'trailer',
  'connection',
  'keep-alive',
];
/** These are of the bytes as they were sent. */
const CHECKSUM_HEADERS = ['content-digest', 'repr-digest', 'digest', 'content-md5', 'x-amz-crc32'];
const TOKEN_FIELD = /^(access|refresh|id|session|auth)_?token$/i;
const LOGIN_FIELD = /^(token|jwt|api_?key)$/i;
const LOGIN_PATH = /token|auth|login|sign-?in|session/i;
const LARGEST_TOKEN_REPLY = 64 * 1024;

export function withoutTransportHeaders(headers: HeaderMap, method: string): HeaderMap {
  const kept = { ...headers };
  for (const name of [...TRANSPORT_HEADERS, ...(headers['content-encoding'] ? CHECKSUM_HEADERS : [])]) {
    if (method !== 'HEAD' || name !== 'content-length') delete kept[name];
  }
  return kept;
}

/** A reply that hands out a credential, without it; undefined for any other reply. */
export function redactTokenReply(body: Buffer, url: URL, rules: RedactionRules, found: Found): Buffer | undefined {
  if (body.length > LARGEST_TOKEN_REPLY) return undefined;
  const text = body.toString();
  if (/^(\w+=[^&\s]*&)*access_token=\S+$/.test(text)) return Buffer.from(redactPairs(text, rules, found));
  const isLogin = LOGIN_PATH.test(url.pathname);
  const isToken = (name: string, value: unknown): boolean =>
    typeof value === 'string' &&
    !rules.keep.includes(name) &&
    (TOKEN_FIELD.test(name) || (isLogin && LOGIN_FIELD.test(name) && (looksSecret(value) || value === REDACTED)));
  const json = /token|jwt|key/i.test(text) ? jsonOf(body) : undefined;
  const holders = [json, ...(isLogin && isRecord(json) ? Object.values(json) : [])].filter(isRecord);
  if (!holders.some((holder) => Object.entries(holder).some(([name, value]) => isToken(name, value)))) return undefined;
  return Buffer.from(
    replaceJsonFields(text, (name, value) => {
      if (!isToken(name, value)) return undefined;
      found.credentials.push(value);
      return REDACTED;
    }),
  );
}
