import { unescape as decode } from 'node:querystring';
import { InputError } from '../domain/errors.ts';
import { type HeaderMap, type ParsedRequest, parseRequest } from '../domain/http.ts';
import { LIMITS } from '../domain/limits.ts';
import {
  credentialField,
  isCredentialHeader,
  looksSecret,
  REDACTED,
  type RedactionRules,
  readsAsWords,
} from './credential-names.ts';
import { replaceJsonFields } from './json-text.ts';
import type { KnownSecrets } from './known-secrets.ts';

type Rules = Pick<RedactionRules, 'names' | 'keep'>;

/** The credentials taken out of one message. */
export interface Found {
  credentials: string[];
  /** `name=value` for each one that was only guessed from its looks. */
  guessed: string[];
}

/** These name an account or the caller's address. They grant no access, so their values are not searched for elsewhere. */
const IDENTIFYING_HEADER = /^(openai-(organization|project)|anthropic-organization-id|x-client-ip)$/;
const MULTIPART_FIELD = /(content-disposition: form-data; name="([^"\r\n]*)"\r\n\r\n)([^\r\n]*)(?=\r\n--)/gi;
const SHORTEST_COOKIE_SECRET = 16;
const SESSION_COOKIE = /^[^=]*(sess|sid(?!e)|auth(?!or(?!i))|token)/i;
const CREDENTIALS_OBJECT = /^(auth(entication|orization)?|credentials?)$/i;
/** `fetch` labels a form that was written out by hand as plain text. */
const UNLABELLED_FORM = /^[\w.-]+=\S*$/;
const LARGEST_UNLABELLED_FORM = 64 * 1024;

/** An address that is handed to a scraper may carry its own key, which is then removed by value. */
function collectFromInnerUrl(value: string, rules: Rules, found: Found): void {
  if (!/^https?:\/\/[^\s?]*\?\S+$/.test(value)) return;
  for (const [name, inner] of new URLSearchParams(value.slice(value.indexOf('?')))) {
    if (credentialField(name, inner, rules) === 'certain' && looksSecret(inner)) found.credentials.push(inner);
  }
}

function collectCredential(name: string, value: string, rules: Rules, found: Found): boolean {
  const verdict = credentialField(name, value, rules);
  if (!verdict) collectFromInnerUrl(value, rules, found);
  else if (verdict === 'certain' || !readsAsWords(value)) found.credentials.push(withoutScheme(value));
  if (verdict === 'guessed' && looksSecret(value)) found.guessed.push(`${name}=${value}`);
  return verdict !== undefined;
}

const withoutScheme = (value: string): string => value.replace(/^[A-Za-z-]+ +(?=\S+$)/, '');

function credentialsInHeader(name: string, value: string): string[] {
  if (name.endsWith('cookie')) {
    const pairs = name === 'cookie' ? value.split(';') : value.split('\n').map((line) => line.replace(/;.*/, ''));
    const values = pairs.map((pair) => pair.replace(/^[^=]*=/, '').trim());
    // Most cookies are settings, whose values a page may well repeat.
    return values.filter(
      (text, at) =>
        SESSION_COOKIE.test(pairs[at] ?? '') ||
        (text.length >= SHORTEST_COOKIE_SECRET && !readsAsWords(text) && !/^https?:/.test(text)),
    );
  }
  const token = withoutScheme(value);
  if (!/^basic /i.test(value)) return [token];
  const [user = '', ...password] = Buffer.from(token, 'base64').toString().split(':');
  return [token, password.join(':') || user];
}

/** Each cookie keeps its name and attributes, so that a client still accepts it. */
const redactedHeader = (name: string, value: string): string =>
  name === 'set-cookie' ? value.replace(/^([^=;\n]*)=[^;\n]*/gm, `$1=${REDACTED}`) : REDACTED;

export function redactHeaders(headers: HeaderMap, rules: Rules, found: Found): HeaderMap {
  const redacted = { ...headers };
  for (const [name, value] of Object.entries(headers)) {
    if (isCredentialHeader(name, rules.names)) {
      found.credentials.push(...credentialsInHeader(name, value));
      redacted[name] = redactedHeader(name, value);
    } else if (IDENTIFYING_HEADER.test(name)) {
      redacted[name] = REDACTED;
    } else if (name === 'location' || name === 'referer' || name === 'link') {
      redacted[name] = redactUrl(value, rules, found);
    }
  }
  return redacted;
}

export function redactPairs(encoded: string, rules: Rules, found: Found): string {
  const plain = (text: string): string => decode(text.replaceAll('+', ' '));
  return encoded.replace(/(^|&)([^&=]+)=([^&]*)/g, (pair, lead: string, name: string, value: string) => {
    // A key that was pasted in unencoded means its plus signs.
    const asPasted = value.includes('+') && collectCredential(plain(name), decode(value), rules, found);
    return collectCredential(plain(name), plain(value), rules, found) || asPasted ? `${lead}${name}=${REDACTED}` : pair;
  });
}

/** Drops the userinfo, and redacts the query in place. The URL may be relative. */
export function redactUrl(url: string, rules: Rules, found: Found): string {
  if (!url.includes('@') && !url.includes('?')) return url;
  return url
    .replace(/^([a-z]+:\/\/)([^/?#:@]*)(?::([^/?#]*))?@/i, (_, scheme: string, user: string, password?: string) => {
      found.credentials.push(decode(password || user));
      return scheme;
    })
    .replace(/\?([^#>]*)/g, (_, query: string) => `?${redactPairs(query, rules, found)}`);
}

/**
 * A doubtful name such as `key` counts at the top level, in a batch's items and in an `auth` object. Deeper down only a
 * certain name counts, and in a model call, where deeper fields are content, only if its value looks secret.
 */
function redactJson({ body, json }: ParsedRequest, rules: Rules, found: Found, isModelCall: boolean): Buffer {
  const fields = new Set<string>();
  const visit = (value: unknown, depth: number, mayGuess: boolean): void => {
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.nesting)
      throw new InputError(`A request's body is nested over the limit of ${LIMITS.nesting} levels. Flatten it.`);
    for (const [name, inner] of Object.entries(value)) {
      if (typeof inner !== 'string')
        visit(inner, depth + 1, Array.isArray(value) ? depth === 0 : !isModelCall && CREDENTIALS_OBJECT.test(name));
      else if (
        mayGuess ||
        (credentialField(name, inner, rules) === 'certain' && (!isModelCall || looksSecret(inner)))
      ) {
        if (collectCredential(name, inner, rules, found)) fields.add(`${name}\0${inner}`);
      } else if (!isModelCall) collectFromInnerUrl(inner, rules, found);
    }
  };
  visit(json, 0, true);
  if (fields.size === 0) return body;
  const replace = (name: string, value: string): string | undefined =>
    fields.has(`${name}\0${value}`) ? REDACTED : undefined;
  return Buffer.from(replaceJsonFields(body.toString(), replace));
}

function redactBody(request: ParsedRequest, rules: Rules, found: Found, isModelCall: boolean): Buffer {
  if (request.json !== undefined) return redactJson(request, rules, found, isModelCall);
  const isForm =
    request.form ||
    (request.body.length <= LARGEST_UNLABELLED_FORM && UNLABELLED_FORM.test(request.body.toString('latin1')));
  if (isForm) return Buffer.from(redactPairs(request.body.toString('latin1'), rules, found), 'latin1');
  if (!request.headers['content-type']?.startsWith('multipart/')) return request.body;
  const replace = (part: string, head: string, name: string, value: string): string =>
    collectCredential(name, value, rules, found) ? head + REDACTED : part;
  return Buffer.from(request.body.toString('latin1').replace(MULTIPART_FIELD, replace), 'latin1');
}

export function scrubHeaders(headers: HeaderMap, scrub: (text: string) => string): HeaderMap {
  const scrubbed = { ...headers };
  for (const name of Object.keys(headers)) scrubbed[name] = scrub(headers[name] as string);
  return scrubbed;
}

/** The request as it may be stored and shown: credentials are removed by name and place, and then by value. */
export function redactRequest(
  request: ParsedRequest,
  { rules, secrets, isModelCall }: { rules: Rules; secrets: KnownSecrets; isModelCall: boolean },
): Found & { request: ParsedRequest } {
  const found: Found = { credentials: [], guessed: [] };
  const named = {
    headers: redactHeaders(request.headers, rules, found),
    url: redactUrl(request.url.href, rules, found),
    body: redactBody(request, rules, found, isModelCall),
  };
  secrets.learn(found.credentials);
  const { scrubber } = secrets;
  const headers = scrubHeaders(named.headers, (text) => scrubber.text(text));
  const [url, body] = [scrubber.text(named.url), scrubber.bytes(named.body)];
  const unchanged = url === request.url.href && body === request.body;
  return {
    request: unchanged ? { ...request, headers } : parseRequest({ method: request.method, url, headers, body }),
    ...found,
  };
}
