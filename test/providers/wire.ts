import { jsonResponse, parseRequest } from '../../src/domain/http.ts';
import { SEARCH_PROVIDERS } from '../../src/providers/index.ts';

export const NOW = new Date('2026-03-31T12:00:00Z');

export const providerNamed = (name) => SEARCH_PROVIDERS.find((provider) => provider.name === name);

export const get = (address, options = {}) =>
  parseRequest({
    method: 'GET',
    url: `${address}?${new URLSearchParams(options)}`,
    headers: {},
    body: Buffer.alloc(0),
  });

export const post = (url, json) => parseRequest({ method: 'POST', url, ...jsonResponse(json) });

export const form = (url, fields) =>
  parseRequest({
    method: 'POST',
    url,
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
    body: Buffer.from(new URLSearchParams(fields).toString()),
  });

export const textResponse = (text, status = 200) => ({ status, headers: {}, body: Buffer.from(text) });

export const withoutSource = (documents) => documents.map(({ source: _, ...document }) => document);

/** What a provider answers to `request` with these documents, parsed. */
export function written(name, request, documents) {
  const provider = providerNamed(name);
  return JSON.parse(provider.writeResponse(documents, request, provider.readRequest(request, NOW)).body);
}
