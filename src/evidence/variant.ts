import type { Exchange } from '../domain/exchange.ts';
import type { HeaderMap } from '../domain/http.ts';
import { isCredentialHeader } from './credential-names.ts';

/**
 * Requests with one key can still get different answers, by their headers. As in an HTTP cache, the key finds the
 * recorded answers, and the headers that those depend on choose among them.
 */
export interface Variant {
  /** The request's, redacted. */
  headers: HeaderMap;
  /** Those that choose. */
  names: string[];
  /** Whether a recorded answer may be served for it. */
  accepts(answer: Exchange): boolean;
}

const NEGOTIATION = ['accept', 'accept-language', 'accept-charset', 'accept-datetime', 'prefer'];
const PRECONDITIONS = ['if-match', 'if-unmodified-since', 'if-range'];
/** Many servers act on these without saying so in `Vary`. */
const ALWAYS = [...NEGOTIATION, ...PRECONDITIONS, 'x-http-method-override'];
/** These statuses are about the request's own headers. */
const ABOUT: Record<number, string[]> = {
  206: ['if-range'],
  304: ['if-none-match', 'if-modified-since'],
  401: ['authorization'],
  406: NEGOTIATION,
  412: [...PRECONDITIONS, 'if-none-match'],
  415: ['content-type'],
};
/** Bodies are stored decoded, and the rest change with the client's version. */
const CLIENT_NOISE = /^(accept-encoding|user-agent|sec-.*|host|connection|content-length|\*|)$/;

/** A wildcard says no more than silence does. */
function stated(headers: HeaderMap, name: string): string {
  const value = Object.hasOwn(headers, name) ? (headers[name] ?? '').replaceAll(' ', '') : '';
  if (!name.startsWith('accept')) return value;
  return value === '*' || value === '*/*' ? '' : value.toLowerCase();
}

function dependsOn({ status, responseHeaders: { vary } }: Exchange): string[] {
  const named = vary?.toLowerCase().split(/\s*,\s*/) ?? [];
  return [
    ...(ABOUT[status] ?? []),
    ...named.filter((name) => !CLIENT_NOISE.test(name) && !isCredentialHeader(name, [])),
  ];
}

export function isVariant({ headers, names }: Pick<Variant, 'headers' | 'names'>, other: HeaderMap): boolean {
  return names.every((name) => headers[name] === other[name] || stated(headers, name) === stated(other, name));
}

/** Whether an answer says that it is not for a request with these headers. */
function rulesOut(answer: Exchange, { headers, names }: Pick<Variant, 'headers' | 'names'>): boolean {
  const type = answer.responseHeaders['content-type']?.toLowerCase().replace(/\s*;.*/, '');
  return dependsOn(answer).some((name) => {
    const asked = stated(headers, name);
    if (!names.includes(name) || asked === stated(answer.requestHeaders, name)) return false;
    if (answer.status >= 300) return true;
    // An imported answer was given to another client, such as a browser, with preferences of its own.
    if (asked === '') return answer.trial !== null || name === 'if-range';
    return name !== 'accept' || asked.split(/[,;]/)[0] !== type;
  });
}

interface Matching {
  also: readonly string[];
  ignored: readonly string[];
  /** The request can go live, so it need not make do with an answer to other headers. */
  exactly: boolean;
}

/** `answers` are all those recorded under the request's key. */
export function variantOf(headers: HeaderMap, answers: Exchange[], { also, ignored, exactly }: Matching): Variant {
  const more = also.concat(answers.flatMap(dependsOn));
  const choosing = more.length > 0 ? [...new Set([...ALWAYS, ...more])] : ALWAYS;
  const names = ignored.length > 0 ? choosing.filter((name) => !ignored.includes(name)) : choosing;
  const variant = { headers, names };
  const isExact = ({ requestHeaders }: Exchange): boolean => isVariant(variant, requestHeaders);
  if (exactly || answers.some(isExact)) return { headers, names, accepts: isExact };
  // Another client has other defaults. It is served where only one answer could be meant.
  const others = answers.filter(
    (answer) => !rulesOut(answer, variant) && isVariant({ headers, names: [...also] }, answer.requestHeaders),
  );
  const [first] = others;
  const fits = ({ requestHeaders }: Exchange): boolean =>
    first !== undefined && isVariant({ headers: first.requestHeaders, names }, requestHeaders);
  const isPlain = others.every((answer) => fits(answer) || answer.responseHash === first?.responseHash);
  return { headers, names, accepts: isPlain ? fits : isExact };
}
