import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * What a piece of code is told when it reads the clock.
 * - `trial`: the trial's time.
 * - `calendar`: the trial's date as text, and the real time as a number, since a package's limiter serves many trials.
 * - `real`: the real time, which a server will check.
 */
export type Reader = 'trial' | 'calendar' | 'real';

const OURS = new URL('../..', import.meta.url);
const OUR_PLACES = [OURS.href, fileURLToPath(OURS), 'node:'];
const PACKAGE = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;
const DATE_PACKAGE = /^(@?(date-fns|js-joda|js-temporal|internationalized)|dayjs|moment|luxon|chrono-node|temporal-)/;
const SIGNING_PACKAGE = /aws|smithy|azure|auth|sign(?!al)|jwt|jose|jsonwebtoken|credential|cookie/;
const SIGNS_OR_LIMITS =
  /\b(sign(ed|er|ing|ature)?|sigv4|hmac|jwt|o?auth|authori[sz]\w+|rate ?limit\w*|limiter|throttl\w+|token ?bucket)\b/;

const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();

/** The nearest caller that has a file: a built-in function, such as `map`, has none. */
function callerOf(called: (...args: never[]) => unknown): NodeJS.CallSite | undefined {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const trace: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 3 });
  Error.captureStackTrace(trace, called);
  const caller = trace.stack?.find((site) => site.getFileName());
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return caller;
}

/** Who is reading the clock through `called`. */
export function readerOf(called: (...args: never[]) => unknown): Reader {
  const caller = callerOf(called);
  const file = caller?.getFileName() ?? '';
  if (OUR_PLACES.some((place) => file.startsWith(place))) return 'real';
  const inPackage = PACKAGE.exec(file)?.[1];
  if (inPackage && DATE_PACKAGE.test(inPackage)) return 'trial';
  if (inPackage && SIGNING_PACKAGE.test(inPackage)) return 'real';
  if (SIGNS_OR_LIMITS.test(wordsOf(`${caller?.getTypeName()} ${caller?.getFunctionName()} ${basename(file)}`)))
    return 'real';
  return inPackage ? 'calendar' : 'trial';
}
