import * as z from 'zod';
import { knownKeys } from '../../domain/validate.ts';
import { refuseDuplicateKey } from '../duplicate-key.ts';
import { domainSchema, hostOf, isWithin, parseAddress } from '../host-names.ts';
import { block, modeSchema, type PolicyMaker, type Verdict } from '../policy.ts';
import { namedSources } from './named-sources.ts';

export const domainsSchema = knownKeys({
  policy: z.literal('domains'),
  allow: z.array(domainSchema).optional(),
  /** Wins over `allow`. */
  block: z.array(domainSchema).optional(),
  mode: modeSchema.optional(),
}).refine((lists) => lists.allow ?? lists.block, 'a domains policy needs allow or block');

type Options = z.output<typeof domainsSchema>;

/** Parsers disagree on where the host starts once `@` or a backslash comes before the path. */
function hidesHost(source: string, url: URL): boolean {
  const [authority = ''] = source.replace(/^[a-z][a-z\d+.-]*:\/*/i, '').split(/[/?#]/, 1);
  return /[@\\]/.test(authority) || url.username !== '' || url.password !== '';
}

function whyNotAllowed(host: string, allow: string[]): string {
  const imitated = allow.find((domain) => domain.includes('.') && host.includes(domain));
  if (imitated) return `${host} only looks like ${imitated}: it is another domain.`;
  const foreign = host.includes('xn--') ? ', which is spelt with letters outside ASCII,' : '';
  return `${host}${foreign} is not among the allowed domains (${allow.join(', ') || 'none'}). Use one, or add it to allow.`;
}

function checkSource(source: string, options: Options): Verdict | undefined {
  const url = parseAddress(source.replace(/^\*?\./, ''));
  if (!url) return options.allow && block('a source has no host that can be checked. Give a domain or an http(s) URL.');
  const host = hostOf(url).toLowerCase();
  if (hidesHost(source, url)) {
    return block(`an address read as ${host} has userinfo or a backslash, which can disguise its host. Remove it.`);
  }
  const blocked = options.block?.find((domain) => isWithin(host, domain));
  if (blocked) return block(`${host} is under the blocked domain ${blocked}. Use another source.`);
  if (!options.allow || options.allow.some((domain) => isWithin(host, domain))) return undefined;
  return block(whyNotAllowed(host, options.allow));
}

export const domains: PolicyMaker<Options> = (options) => () => ({
  check(call) {
    // JSON text is parsed before this. What is left, a lenient tool may still read a source from.
    if (call.kind === 'tool' && typeof call.arguments === 'string' && /^\s*\{\s*["']/.test(call.arguments)) {
      return block('the arguments are not valid JSON, so their sources cannot be checked. Send valid JSON.');
    }
    for (const source of namedSources(call)) {
      const verdict = checkSource(source, options);
      if (verdict) return verdict;
    }
    return call.kind === 'model' ? undefined : refuseDuplicateKey(call.json);
  },
  checkDocument: ({ url }) => checkSource(url, options),
});
