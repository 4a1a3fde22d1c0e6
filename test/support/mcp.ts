import { randomUUID } from 'node:crypto';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { inContext, OURS } from '../../src/traffic/trial-context.ts';
import { newsServer } from '../fixtures/mcp/server.mjs';
import { loopback } from './loopback.ts';
import { ROOT, workspace } from './workspace.ts';

/** A folder with the SDKs installed, and a stdio server of its own that a test may delete. */
export function mcpWorkspace(files) {
  const folder = workspace(files);
  symlinkSync(join(ROOT, 'node_modules'), folder.path('node_modules'));
  copyFileSync(join(ROOT, 'test/fixtures/mcp/server.mjs'), folder.path('server.mjs'));
  return folder;
}

/** The same server over Streamable HTTP. It has a session for each client, and refuses a request without one. */
export async function mcpOverHttp(searchOrigin) {
  const sessions = new Map();
  const server = await loopback(async ({ headers, json }, response) => {
    let transport = sessions.get(headers['mcp-session-id']);
    if (!transport) {
      const onsessioninitialized = (id) => sessions.set(id, transport);
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
      await newsServer(searchOrigin).connect(transport);
    }
    // It shares this process with samefacts, which would take its searches for the pipeline's.
    await inContext(OURS, () => transport.handleRequest(response.req, response, json));
  });
  return { ...server, url: `${server.origin}/mcp` };
}
