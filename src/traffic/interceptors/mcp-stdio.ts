import { AsyncLocalStorage } from 'node:async_hooks';
import { ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';
import { PassThrough, Writable } from 'node:stream';
import { tryParseExact } from '../../domain/exact-json.ts';
import { LiveServer } from '../mcp/live-server.ts';
import type { Launch, StdioPeer } from '../mcp/message.ts';
import { StdioClient } from '../mcp/stdio-client.ts';
import { PendingRequests, StdioServer } from '../mcp/stdio-server.ts';
import type { TrialContext } from '../trial-context.ts';
import type { Interceptor } from './interceptor.ts';

type ContextOf = () => TrialContext | undefined;

const ASKS_FOR_EVIDENCE = /^(?=\{.*"jsonrpc")\{.*"method": ?"(tools\/call|resources\/read|prompts\/get)".*\}\r?\n?$/;

/** Above any system's highest process id. */
const NO_PROCESS = 2 ** 31 - 1;

const launchOf = (options: unknown): Launch | undefined =>
  createRequire(import.meta.url)('../proxy/node/mcp.cjs').launchOf(options);

/** The real servers behind the stand-ins. One that is needed after they were stopped starts again. */
const servers = new Set<StdioServer>();

const wrapped = new AsyncLocalStorage<true>();

/** For a function that is recorded as a whole: its calls of stdio servers go straight to them. */
export const withDirectMcp = <Result>(work: () => Result): Result => wrapped.run(true, work);

/** Called as the client writes, which is the only moment at which its trial is known. */
function hand(client: StdioClient, line: string, context: TrialContext | undefined): void {
  const answering = client.receive(line, wrapped.getStore() ? undefined : context?.respond);
  context?.track(answering);
}

/** Makes `child` look like a running server, with no process behind it. */
function standIn(child: ChildProcess, launch: Launch, contextOf: ContextOf): void {
  const server = new StdioServer(launch);
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const client = new StdioClient(server, (line) => stdout.writable && stdout.write(line));
  const kill = (): boolean => {
    if (!servers.delete(server)) return false;
    server.stop();
    for (const stream of [stdout, stderr]) stream.end();
    Reflect.set(child, 'exitCode', 0);
    process.nextTick(() => ['exit', 'close'].map((event) => child.emit(event, 0, null)));
    return true;
  };
  const stdin = new Writable({
    write(chunk: Buffer, _, done) {
      for (const line of chunk.toString().split('\n')) hand(client, line, contextOf());
      done();
    },
  }).once('close', kill);
  servers.add(server);
  Object.assign(child, { stdin, stdout, stderr, stdio: [stdin, stdout, stderr], kill, pid: NO_PROCESS });
  process.nextTick(() => child.emit('spawn'));
}

/** Takes tool calls out of what is written to a real process: one that was running before us, or an unknown client's. */
function tap(child: ChildProcess, contextOf: ContextOf): () => void {
  const { stdin, stdout, spawnargs: command } = child;
  if (!stdin || !stdout) return () => {};
  const write = stdin.write.bind(stdin) as (...args: unknown[]) => boolean;
  const push = stdout.push.bind(stdout);
  let client: StdioClient | undefined;

  const takeOver = (): StdioClient => {
    const [live, pending, output] = [new LiveServer(), new PendingRequests(), new PassThrough()];
    stdout.push = (chunk) => (chunk === null ? push(null) : output.write(chunk) || true);
    createInterface({ input: output }).on(
      'line',
      (line) => pending.take(tryParseExact(line) ?? {}) || push(`${line}\n`),
    );
    child.once('close', () => pending.failAll('The MCP server ended.'));
    const place = { cwd: process.cwd(), env: {} };
    const server: StdioPeer = {
      launch: { command, ...place, client: place },
      ask: (message, signal) => live.ask(message, (each) => pending.send(each, write), signal),
    };
    return new StdioClient(server, push);
  };
  stdin.write = (chunk: unknown, ...rest: unknown[]): boolean => {
    const context = contextOf();
    if (!context || !ASKS_FOR_EVIDENCE.test(String(chunk))) return write(chunk, ...rest);
    client ??= takeOver();
    hand(client, String(chunk), context);
    for (const done of rest) if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  return () => {
    for (const [stream, name] of [
      [stdin, 'write'],
      [stdout, 'push'],
    ] as const)
      Reflect.deleteProperty(stream, name);
  };
}

/** MCP over stdio. A client that we recognise gets a stand-in, so that a replay needs no server at all. */
export const interceptMcpStdio: Interceptor = (contextOf) => {
  const handles: unknown[] = Reflect.get(process, '_getActiveHandles')();
  const taps = new Set(
    handles.filter((handle) => handle instanceof ChildProcess).map((child) => tap(child, contextOf)),
  );
  const spawn = Reflect.get(ChildProcess.prototype, 'spawn');
  Reflect.set(ChildProcess.prototype, 'spawn', function (this: ChildProcess, options: unknown): unknown {
    if (!contextOf()) return spawn.call(this, options);
    const launch = launchOf(options);
    if (launch) return standIn(this, launch, contextOf);
    const started = spawn.call(this, options);
    const untap = tap(this, contextOf);
    taps.add(untap);
    this.once('close', () => taps.delete(untap));
    return started;
  });
  return () => {
    Reflect.set(ChildProcess.prototype, 'spawn', spawn);
    for (const untap of taps) untap();
    for (const server of servers) server.stop();
  };
};
