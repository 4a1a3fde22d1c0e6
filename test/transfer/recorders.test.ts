import { symlinkSync } from 'node:fs';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { importTraffic } from '../../src/commands/import.ts';
import { workspace } from '../support/workspace.ts';
import { contentsOf, entry, har } from './traffic-files.ts';

const url = 'https://api.tavily.com/search';
const ASKED = '{"query":"rates"}';
const REPLY = '{"results":[{"url":"u","content":"Zürich","id":9007199254740993}],"response_time":1}';
const BYTES = Buffer.from([0, 255, 128, 10]);
const JSON_TYPE = { 'Content-Type': ['application/json'] };
const tree = (data) => JSON.stringify(data).replace('"REPLY"', REPLY);
const zip = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]))));
const erlang = (bytes) => Buffer.concat([Buffer.from([131, 109, 0, 0, 0, bytes.length]), bytes]).toString('base64');

async function imported(files, prepare = () => {}) {
  const folder = workspace(files);
  prepare(folder);
  const report = await importTraffic([folder.path(Object.keys(files)[0])], {
    into: folder.path('r.db'),
    capturedAt: '2026-01-01',
  });
  return { ...report, exchanges: await contentsOf(folder.path('r.db')) };
}

const pair = (request, response) => ({ request: { method: 'POST', ...request }, response });
const attached = (key, folder = '') => ({
  request: { method: 'POST', url, postData: { mimeType: 'application/json', text: '', [key]: `${folder}a.json` } },
  response: { status: 200, content: { size: -1, mimeType: 'application/json', [key]: `${folder}b.json` } },
});
const trace = (snapshot) =>
  zip({
    'trace.network': `${JSON.stringify({ type: 'resource-snapshot', snapshot })}\n`,
    'resources/a.json': ASKED,
    'resources/b.json': REPLY,
  });
const plainHar = har(entry({ url, json: JSON.parse(ASKED), content: { text: REPLY } }));

test.each([
  ['HAR', { 'q.har': har(attached('_file')), 'a.json': ASKED, 'b.json': REPLY }],
  ['HAR', { 'q.har.zip': zip({ 'har.har': har(attached('_file')), 'a.json': ASKED, 'b.json': REPLY }) }],
  ['HAR', { 'q.zip': trace(attached('_file', 'resources/')) }],
  ['HAR', { 'q.zip': trace(attached('_sha1')) }],
  ['HAR', { 'q.zhar': deflateSync(plainHar) }],
  [
    'go-vcr',
    {
      'q.yaml': stringify({
        version: 2,
        interactions: [
          pair({ url, body: ASKED, form: {} }, { body: REPLY, status: '200 OK', code: 200, content_length: -1 }),
        ],
      }),
    },
  ],
  [
    'VCR.py',
    {
      'q.yaml': `interactions:\n- request: {method: POST, uri: "${url}", body: '${ASKED}'}\n  response: {status: {code: 200}, parsed_body: ${REPLY.replaceAll('":', '": ')}}`,
    },
  ],
  [
    'VCR.py',
    {
      'q.yaml': `interactions:\n- request: {method: POST, uri: "${url}", body: !!python/object/apply:builtins.iter {args: [[!!binary "${btoa(ASKED)}"]], state: 1}}\n  response: {status: {code: 200}, body: {string: '${REPLY}'}}`,
    },
  ],
  ['PHP-VCR', { 'q.yml': stringify([pair({ url, body: ASKED }, { status: { code: '200' }, body: REPLY })]) }],
  [
    'ExVCR',
    {
      'q.json': tree([
        pair(
          { url, body: '', request_body: ASKED, headers: [] },
          {
            status_code: ['HTTP/1.1', 200, 'OK'],
            type: 'ok',
            binary: true,
            body: erlang(gzipSync(REPLY)),
            headers: { 'Content-Encoding': 'gzip' },
          },
        ),
      ]),
    },
  ],
  [
    "R's vcr",
    {
      'q.yml': stringify({
        http_interactions: [
          pair(
            { uri: url, body: { string: ASKED } },
            { status: 200, body: { raw_gzip: deflateSync(REPLY).toString('base64') } },
          ),
        ],
      }),
    },
  ],
  [
    'Betamax',
    {
      'q.json': tree({
        http_interactions: [
          pair(
            { uri: url, body: { string: ASKED } },
            {
              url,
              status: { code: 200 },
              body: { encoding: 'ISO-8859-1', string: Buffer.from(REPLY).toString('latin1') },
            },
          ),
        ],
      }),
    },
  ],
  [
    'nock',
    {
      'q.json': tree([
        {
          scope: 'https://api.tavily.com:443',
          method: 'POST',
          path: '/search',
          body: JSON.parse(ASKED),
          status: 200,
          response: 'REPLY',
        },
      ]),
    },
  ],
  ['search reply', { 'q.json': REPLY.replace(/}$/, ',"query":"rates"}') }],
])('%s (%#) gives the search, with every byte and digit', async (format, files) => {
  const { exchanges, ...report } = await imported(files);
  expect(report).toMatchObject({ files: [{ format, questions: ['q'] }], warnings: [] });
  expect(exchanges).toMatchObject([{ url, query: 'rates', documents: [{ text: 'Zürich' }] }]);
  expect(exchanges[0].body.toString()).toContain(REPLY.slice(0, -1));
});

test.each([
  [
    "mitmproxy's Latin-1 characters",
    tree({
      log: {
        creator: { name: 'mitmproxy' },
        entries: [entry({ content: { size: 9, compression: -5, text: BYTES.toString('latin1') } })],
      },
    }),
  ],
  ["mitmproxy's escaped bytes", har(entry({ content: { text: '\0\udcff\udc80\n' } }))],
  [
    "PHP-VCR's base64",
    tree(
      [
        pair(
          { url },
          { status: 200, headers: { 'Content-Transfer-Encoding': 'binary' }, body: BYTES.toString('base64') },
        ),
      ].map((each) => ({ ...each, request: { method: 'GET', url: 'https://a.example/' } })),
    ),
  ],
  [
    "nock's hex",
    tree([
      {
        scope: 'https://a.example',
        method: 'GET',
        path: '/',
        status: 200,
        response: BYTES.toString('hex'),
        responseIsBinary: true,
      },
    ]),
  ],
])('%s give back a binary body', async (_, content) => {
  expect((await imported({ 'q.json': content })).exchanges[0].body).toEqual(BYTES);
});

describe('an entry that is not whole is left out, and counted', () => {
  const whole = entry();
  const inHar = (changed, more) => har({ ...entry(changed), ...more }, whole);
  const withResponse = (more) => inHar({}, { response: { ...whole.response, ...more } });
  const inCassette = (response, request = { method: 'GET' }, list = 'interactions') => {
    const interaction = (asked, answer) => ({
      request: { uri: 'https://a.example/', ...asked },
      response: { status: list === 'interactions' ? { code: 200 } : 200, ...answer },
    });
    return tree({
      [list]: [interaction(request, response), interaction({ method: 'GET' }, { body: { string: 'A page.' } })],
    });
  };

  test.each([
    [withResponse({ _failureText: 'net::ERR_ABORTED' }), 'failed or was cancelled'],
    [inHar({}, { _wasAborted: true }), 'failed or was cancelled'],
    [inHar({ status: 404, content: { size: -1 } }), 'without its response body'],
    [inHar({ headers: { 'content-length': '900' }, content: { size: 0, text: '' } }), 'without its response body'],
    [
      inHar({ headers: { 'transfer-encoding': 'chunked' }, content: { size: 0, text: '' } }),
      'without its response body',
    ],
    [inHar({ content: { size: 2_000_000, text: '<html><p>The first megabyte' } }), 'response body was cut short'],
    [
      inHar({ content: { size: 900, text: BYTES.toString('base64'), encoding: 'base64' } }),
      'response body was cut short',
    ],
    [inHar({ content: { mimeType: 'application/json', text: REPLY.slice(0, 30) } }), 'response body was cut short'],
    [inHar({ content: { mimeType: 'application/pdf', text: BYTES.toString() } }), 'damaged by saving it as text'],
    [inHar({}, { request: { method: 'POST', url, bodySize: 17 } }), 'without its request body'],
    [
      inHar(
        {},
        { request: { method: 'POST', url, postData: { mimeType: 'multipart/form-data', params: [{ name: 'a' }] } } },
      ),
      'without its request body',
    ],
    [inHar({}, { request: { method: 'CONNECT', url } }), 'not HTTP'],
    [inCassette({ headers: JSON_TYPE, body: { string: '' } }), 'without its response body'],
    [
      inCassette({ headers: { 'Content-Length': ['900'] }, body: { string: 'The start' } }),
      'response body was cut short',
    ],
    [inCassette({ headers: JSON_TYPE, body: { string: '{"results":[{"a":1}' } }), 'response body was cut short'],
    [
      inCassette({ headers: { 'Content-Length': ['90000'] }, body: { string: '# Rates\n\n***Bold*** start' } }),
      'response body was cut short',
    ],
    [inCassette({ status: { code: 304 }, body: { string: '' } }), 'from a cache'],
    [inCassette({ body: { on_disk: 'a.pdf' } }, undefined, 'http_interactions'), 'written to a file'],
    [inCassette({ body: { string: 'x' } }, { method: 'POST' }, 'http_interactions'), 'without its request body'],
  ])('%#', async (content, reason) => {
    const { exchanges, warnings } = await imported({ 'q.json': content });
    expect(exchanges.map(({ body }) => `${body}`)).toEqual(['A page.']);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`left out 1 entry: .*${reason}`))]);
  });

  test.each([
    inHar({ headers: { 'content-length': '0', 'content-type': 'application/json' }, content: { size: 0, text: '' } }),
    inHar({ status: 204, content: { size: -1 } }),
    inHar({ status: 302, headers: { 'content-length': '90' }, content: { size: -1 } }),
    inCassette({ headers: JSON_TYPE, body: { string: '{"price": NaN}' } }),
    inCassette({ headers: { 'Content-Length': ['900'], ...JSON_TYPE }, body: { string: REPLY } }),
    inCassette({ headers: { 'Content-Length': ['900'] }, body: { string: 'Your key is <API_KEY>' } }),
  ])('but not one that is truly empty, or only had a secret taken out (%#)', async (content) => {
    expect(await imported({ 'q.json': content })).toMatchObject({ exchanges: [{}, {}], warnings: [] });
  });
});

const brotli = brotliCompressSync(REPLY).subarray(0, 40).toString('base64');
test.each([
  [{ 'q.har': har(attached('_file')) }, /its body is in "a.json", which is not in the HAR's folder/],
  [{ 'in/q.har': har(attached('_file', '../')), 'a.json': ASKED, 'b.json': REPLY }, /not in the HAR's folder/],
  [{ 'q.saz': zip({ 'raw/1_c.txt': 'GET /' }) }, /holds no HAR or Playwright trace/],
  [{ 'q.zip': zip({ 'a.har': plainHar }).subarray(0, 90) }, /archive is cut short or damaged/],
  [{ 'q.flows': '2412:9:websocket;0:~8:response;' }, /mitmproxy's own flow file.*hardump/],
  [
    {
      'q.har': har(
        entry({
          headers: { 'content-encoding': 'br' },
          content: { mimeType: 'application/json', text: brotli, encoding: 'base64' },
        }),
      ),
    },
    /cut short or damaged/,
  ],
])('a file that cannot be read (%#) is refused with the reason', async (files, message) => {
  await expect(imported(files)).rejects.toThrow(message);
});

test("a link in a HAR's folder does not bring in a file from outside it", async () => {
  const files = { 'in/q.har': har(attached('_file')), 'in/a.json': ASKED, 'private.json': REPLY };
  const link = ({ path }) => symlinkSync(path('private.json'), path('in/b.json'));
  await expect(imported(files, link)).rejects.toThrow(/"b.json", which is not in/);
});
