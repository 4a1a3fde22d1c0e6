import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { usersEnvironment } from '../interception.ts';
import type { Launch } from '../mcp/message.ts';
import { StdioClient } from '../mcp/stdio-client.ts';
import { StdioServer } from '../mcp/stdio-server.ts';
import { withoutProxy } from './environment.ts';
import type { Session } from './session.ts';

/** Serves a child's MCP client through node/mcp-bridge.cjs, whose first line says how the server was to be started. */
export async function serveBridge(socket: Duplex, session: Session): Promise<void> {
  let client: StdioClient | undefined;
  socket.once('end', () => socket.destroy());
  for await (const line of createInterface({ input: socket })) {
    if (client) {
      void client.receive(line, session.respond);
      continue;
    }
    const launch: Launch = JSON.parse(line);
    // The server is recorded as a whole, so its own requests must not be recorded as well.
    const [env, own] = [launch.env, launch.client.env].map((each) => withoutProxy(each, usersEnvironment()));
    const server = new StdioServer({ ...launch, env: env ?? {}, client: { ...launch.client, env: own ?? {} } });
    socket.once('close', () => server.stop());
    client = new StdioClient(server, (answer) => socket.write(answer));
  }
}
