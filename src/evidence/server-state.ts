import type { ParsedRequest } from '../domain/http.ts';
import { isRecord } from '../domain/json.ts';
import { fieldsOf, recordsOf, spellingOf } from '../providers/fields.ts';
import type { StoredObjects } from '../providers/models/stored-objects.ts';
import type { InspectedRequest } from './request-role.ts';

/** A collection of things that a model's API keeps for its caller. */
interface Collection {
  /** Whether a POST to the collection itself makes one. A forum has `/threads` too, so the path is not enough. */
  creates(body: Record<string, unknown>, request: ParsedRequest): boolean;
  /** Others that the caller will then read. */
  leadsTo?: string[];
}

const hasOnly = (body: object, ...fields: string[]): boolean =>
  Object.keys(body).every((field) => fields.includes(field));
const inBackground: Collection = { creates: ({ background }) => background === true };

function isUpload(_: unknown, { url, headers, body }: ParsedRequest): boolean {
  if (/^\/upload\/v1\w*\/files$/.test(url.pathname) || 'anthropic-version' in headers) return true;
  return /^multipart\//.test(headers['content-type'] ?? '') && body.includes('name="purpose"');
}

/** As OpenAI, Azure, Anthropic and Gemini have them, and every API that copies one of those. */
const COLLECTIONS = new Map<string, Collection>(
  Object.entries({
    threads: {
      creates: (body) => hasOnly(body, 'messages', 'metadata', 'tool_resources') || 'assistant_id' in body,
      leadsTo: ['files'],
    },
    assistants: { creates: (body) => 'model' in body },
    conversations: { creates: (body) => hasOnly(body, 'items', 'metadata') },
    responses: inBackground,
    interactions: inBackground,
    files: { creates: isUpload },
    uploads: { creates: (body) => 'purpose' in body && 'bytes' in body, leadsTo: ['files'] },
    vector_stores: { creates: () => true },
    containers: {
      creates: (body) => 'name' in body && hasOnly(body, 'name', 'file_ids', 'expires_after', 'memory_limit'),
    },
    cachedContents: { creates: (body) => 'model' in body },
    batches: {
      creates: (body, { url }) => 'input_file_id' in body || url.pathname.endsWith('/messages/batches'),
      leadsTo: ['files'],
    },
  } satisfies Record<string, Collection>),
);

/** The first collection in the path, and what follows it. */
function placeOf({ url }: ParsedRequest): { name: string; rest: string[] } | undefined {
  const segments = url.pathname.split('/').filter(Boolean);
  const at = segments.findIndex((segment) => COLLECTIONS.has(segment));
  return at < 0 ? undefined : { name: segments[at] ?? '', rest: segments.slice(at + 1) };
}

export function collectionOf(request: ParsedRequest): string | undefined {
  return placeOf(request)?.name;
}

/** The collections in which this request makes something; empty for any other request. */
export function collectionsOpenedBy(request: ParsedRequest): string[] {
  const place = request.method === 'POST' ? placeOf(request) : undefined;
  // `/threads/runs` makes a thread and runs it.
  if (!place || !['', 'runs'].includes(place.rest.join('/'))) return [];
  const { creates, leadsTo = [] } = COLLECTIONS.get(place.name) as Collection;
  const fields = isRecord(request.json) ? request.json : undefined;
  const isReadable = fields !== undefined || request.body.length === 0 || place.name === 'files';
  return isReadable && creates(fields ?? {}, request) ? [place.name, ...leadsTo] : [];
}

/** A model that runs code does so in a container, which its reply names for the next call to go on in. */
export function startsContainer({ json }: ParsedRequest): boolean {
  return recordsOf(fieldsOf(json).tools).some(({ type }) => /^code_(execution_|interpreter$)/.test(spellingOf(type)));
}

/** The conversation that a request adds to, as its collection and id. */
export function conversationOf(request: ParsedRequest): { collection: string; id: string } | undefined {
  const place = request.method === 'POST' ? placeOf(request) : undefined;
  if (!place) return undefined;
  const named = place.name === 'responses' && isRecord(request.json) ? request.json.conversation : undefined;
  if (named) return { collection: 'conversations', id: String(isRecord(named) ? named.id : named) };
  const [id = '', action] = place.rest;
  return action && /^(thread|conv)_/.test(id) ? { collection: place.name, id } : undefined;
}

/** A request of a trial that has state on the server, as a model call. One that is an ordinary model call stays so. */
export function asStateful(seen: InspectedRequest, objects: StoredObjects): InspectedRequest {
  const call = objects.readRequest(seen.request);
  if (seen.kind !== 'model') return { ...seen, kind: 'model', api: objects, call };
  return collectionsOpenedBy(seen.request).length > 0 ? { ...seen, api: objects } : seen;
}

/** Such calls have a sample of their own, which extends their trial's. */
export const isStatefulSample = (sample: string): boolean => /(\/[\da-f]{12}){2}\/-?\d+$/.test(sample);
