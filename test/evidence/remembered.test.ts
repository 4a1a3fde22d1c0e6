import { expect, test } from 'vitest';
import { NO_BODY, parseRequest } from '../../src/domain/http.ts';
import { remembered } from '../../src/domain/remembered.ts';

test('a result is computed once, and neither many texts nor a long one are kept', () => {
  const computed = [];
  const isEven = remembered((text) => computed.push(text) && text.length % 2 === 0);
  const long = 'a'.repeat(3000);
  expect(['a', 'a', long, long].map(isEven)).toEqual([false, false, true, true]);
  expect(computed).toEqual(['a', long, long]);

  for (let n = 0; n < 1000; n++) isEven(`${n}`);
  isEven('a');
  expect(computed.at(-1)).toBe('a');
});

test('a change to one request’s URL does not reach the next request to that address', () => {
  const request = { method: 'GET', url: 'https://search.example/?q=a&page=2', headers: {}, body: NO_BODY };
  parseRequest(request).url.searchParams.delete('page');
  expect(parseRequest(request).url.href).toBe(request.url);
});
