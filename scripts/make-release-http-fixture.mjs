// Remakes test/fixtures/release/http.db. Usage: node scripts/make-release-http-fixture.mjs <built checkout of 10a48ac>
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const { record } = await import(pathToFileURL(resolve(process.argv[2], 'dist/index.js')));
let n = 0;
const server = createServer((request, response) => {
  const { url, headers } = request.resume();
  n++;
  if (url === '/page') return response.writeHead(headers['if-none-match'] ? 304 : 200, { etag: '"v1"' }).end('page');
  if (url === '/news') return response.writeHead(200, { vary: 'Accept-Language' }).end(headers['accept-language']);
  if (url === '/private') return response.writeHead(headers.authorization ? 200 : 401).end();
  response.end(JSON.stringify(url.includes('chat') ? { choices: [] } : { n }));
});
await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
process.env.API_ORIGIN = `http://127.0.0.1:${server.address().port}`;
rmSync('test/fixtures/release/http.db', { force: true });
await record('test/fixtures/release/http-scenario.ts');
server.closeAllConnections();
server.close();
