import * as z from 'zod';
import { knownKeys } from '../../domain/validate.ts';
import type { Call } from '../call.ts';
import { hostSchema, matchesHost } from '../host-names.ts';
import { block, modeSchema, type PolicyMaker, type Verdict } from '../policy.ts';

export const allowlistSchema = knownKeys({
  policy: z.literal('allowlist'),
  /** Wrapped tools that may run. */
  tools: z.array(z.string().min(1)).optional(),
  /** Hosts that may be read: GET, HEAD, OPTIONS, and a POST that is a search, a page fetch or a model call. */
  hosts: z.array(hostSchema).optional(),
  /** Hosts that may be sent anything. */
  writable: z.array(hostSchema).optional(),
  mode: modeSchema.optional(),
}).refine(({ tools, hosts, writable }) => tools ?? hosts ?? writable, 'an allowlist needs tools, hosts or writable');

type Options = z.output<typeof allowlistSchema>;

const READING = new Set(['GET', 'HEAD', 'OPTIONS']);

function checkTool(name: string, { tools }: Options): Verdict | undefined {
  if (!tools || tools.includes(name)) return undefined;
  const listed = tools.join(', ') || 'none';
  return block(`the tool "${name}" is not among those allowed (${listed}). If it only reads, add it to tools.`);
}

function checkRequest({ name, method = '' }: Call, url: URL, { hosts, writable }: Options): Verdict | undefined {
  if (!hosts && !writable) return undefined;
  if (writable?.some((pattern) => matchesHost(url, pattern))) return undefined;
  if (!hosts?.some((pattern) => matchesHost(url, pattern))) {
    return block(`the host ${url.host} is not on the allowlist. To let it be read, add it to hosts.`);
  }
  if (READING.has(method) || (method === 'POST' && name !== 'http')) return undefined;
  return block(`${url.host} is read-only, and this ${method} may write. To allow it, add the host to writable.`);
}

export const allowlist: PolicyMaker<Options> = (options) => () => ({
  check: (call) => (call.url ? checkRequest(call, call.url, options) : checkTool(call.name, options)),
});
