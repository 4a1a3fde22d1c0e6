import * as z from 'zod';
import { InputError, messageOf } from '../domain/errors.ts';
import { jsonOf, jsonResponse, type ParsedRequest } from '../domain/http.ts';
import type { Document, Search, SearchProvider } from '../domain/provider.ts';
import { functionOf, knownKeys, validate } from '../domain/validate.ts';
import { complaintIn, failureOf, quote } from './complaint.ts';
import { optionsOf, withOption } from './fields.ts';
import { SEARCH_PROVIDERS } from './index.ts';
import { type FoundDocument, type SearchTerms, searchFromTerms } from './search-terms.ts';
import { documentOf, unreadable } from './wire-provider.ts';

// biome-ignore lint/suspicious/noExplicitAny: the user's own wire format, which they may type or leave untyped
type Untyped = any;

export interface ProviderDefinition<Options = Untyped, Body = Untyped> {
  name: string;
  /** Host names, with `*.` for any subdomain. Leave it out to name the origin in `evidence.sources`. */
  hosts?: string[];
  /** How the path of a search ends. */
  path: string | RegExp;
  /** Reads a request. `options` holds its query parameters and the fields of its JSON or form body. */
  search(options: Options, url: URL): SearchTerms;
  /** Reads a JSON reply. */
  documents(body: Body): FoundDocument[];
  /** Writes the JSON reply that holds these documents. */
  reply(documents: Document[], search: Search): Body;
  /** The API's complaint in a reply with status 200, where that is not under `error`. */
  error?(body: Body): string | null | undefined;
  /** The option that sets the number of results, so that `evidence.widen` can ask for more. */
  countOption?: string;
  /** Options or headers that carry a key under a name that does not say so. */
  credentials?: string[];
  /** Options that never change the answer, such as a request id. */
  noise?: string[];
}

const names = z.array(z.string().min(1)).optional();
const definitionSchema = knownKeys({
  name: z
    .string()
    .min(1)
    .refine(
      (name) => !SEARCH_PROVIDERS.some((builtIn) => builtIn.name === name),
      'a built-in provider has this name. Choose another, or name your origin in evidence.sources to use the built-in one',
    ),
  hosts: z.array(z.string().regex(/^[^/:\s]+$/, 'give a host name alone, such as search.example.com')).optional(),
  path: z.union([z.string().min(1), z.instanceof(RegExp)], 'give the end of the path as text or a RegExp'),
  search: functionOf(),
  documents: functionOf(),
  reply: functionOf(),
  error: functionOf().optional(),
  countOption: z.string().min(1).optional(),
  credentials: names,
  noise: names,
});

/**
 * Describes a JSON search API of your own, for a scenario's `evidence.providers`.
 *
 * @example
 * defineProvider({
 *   name: 'wiki', hosts: ['wiki.example.com'], path: '/find',
 *   search: ({ q, n }) => ({ query: q, count: n }),
 *   documents: ({ hits }) => hits.map((hit) => ({ url: hit.link, text: hit.body })),
 *   reply: (documents) => ({ hits: documents.map(({ url, text }) => ({ link: url, body: text })) }),
 * });
 */
export function defineProvider<Options = Untyped, Body = Untyped>(
  definition: ProviderDefinition<Options, Body>,
): SearchProvider {
  validate(definitionSchema, definition, 'defineProvider');
  const { name, hosts = [], path, countOption, credentials = [], noise = [] } = definition;
  const trimmed = (text: string): string => text.replace(/\/$/, '');
  const matches = ({ url }: ParsedRequest): boolean =>
    typeof path === 'string' ? trimmed(url.pathname).endsWith(trimmed(path)) : url.pathname.search(path) >= 0;
  const attempt = <Value>(part: string, work: () => Value): Value => {
    try {
      return work();
    } catch (cause) {
      throw new InputError(`The "${part}" function of provider "${name}" threw: ${messageOf(cause)}`, { cause });
    }
  };

  return {
    name,
    hosts: hosts.map((host) => host.toLowerCase()),
    credentials,
    noise,
    readRequest(request, now) {
      if (!matches(request)) return undefined;
      return attempt('search', () =>
        searchFromTerms(definition.search(optionsOf(request) as Options, request.url), now),
      );
    },
    readResponse(response, _request, now) {
      const body = jsonOf(response.body);
      const failure = failureOf(response, body);
      if (failure) return { error: failure };
      if (body === undefined) return unreadable(name, 'is not JSON', response);
      try {
        const error = definition.error ? definition.error(body as Body) : complaintIn(body);
        if (error) return { error: quote(messageOf(error)) };
        const found = definition.documents(body as Body).map((each) => documentOf({ title: null, ...each }, now));
        const documents = found.filter((document) => document !== undefined);
        if (documents.length === found.length) return { documents };
        return unreadable(name, 'has a result for which "documents" gave no url', response);
      } catch (thrown) {
        return unreadable(name, `could not be read by its "documents" function (${messageOf(thrown)})`, response);
      }
    },
    writeResponse(documents, _request, lookup) {
      const plain = documents.map(({ url, title, text, published, page }) => ({ url, title, text, published, page }));
      return attempt('reply', () => jsonResponse(definition.reply(plain, lookup as Search)));
    },
    ...(countOption && { widen: (request, count) => withOption(request, countOption, count) }),
  };
}
