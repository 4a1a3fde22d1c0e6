import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { record, replay } from '../../src/index.ts';
import { probabilities } from '../support/command.ts';
import { mcpOverHttp } from '../support/mcp.ts';
import { PYTHON } from '../support/programs.ts';
import { questions, reasons, services } from '../support/study.ts';
import { ROOT, workspace } from '../support/workspace.ts';

const SERVER = join(ROOT, 'test/fixtures/python/mcp_server.py');

async function pythonOverHttp(searchOrigin) {
  const child = spawn(PYTHON, [SERVER, searchOrigin, '0']);
  const stop = () => void child.kill('SIGKILL');
  onTestFinished(stop);
  const origin = await new Promise((resolve) =>
    child.stderr.on('data', (chunk) => String(chunk).replace(/http:\/\/127\.0\.0\.1:\d+/, resolve)),
  );
  return { url: `${origin}/mcp`, stop };
}

/** The share of what the tools found that is about the question: 0.75 for three results, in every form they take. */
const ASK = `
import asyncio, json, sys
from mcp import Client, ClientSession, StdioServerParameters, stdio_client
async def ask(client, trial):
    text = trial["question"]["text"]
    arguments = {"query": trial["config"]["prompt"] + " " + text}
    counts = set()
    for tool in (await client.list_tools()).tools:
        if "search" not in tool.name or "notes" in tool.name: continue
        result = await client.call_tool(tool.name, arguments)
        for form in (result.structured_content, [block.text for block in result.content]):
            counts.add(json.dumps(form).count(text + "."))
    [count] = counts
    return count / 4
`;
const EACH_TRIAL = (server) => `${ASK}
async def forecast(trial):
    async with Client(${server}) as client:
        return await ask(client, trial)`;
const ON_IMPORT = (server) => `${ASK}
loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
connected = loop.create_future()
async def stay_connected():
    async with stdio_client(${server}) as streams, ClientSession(*streams) as session:
        await session.initialize()
        connected.set_result(session)
        await asyncio.Event().wait()
task = loop.create_task(stay_connected())
session = loop.run_until_complete(connected)
async def forecast(trial):
    return await ask(session, trial)`;

test.each([
  { name: 'over stdio, connected for each trial', source: EACH_TRIAL, isolate: true },
  { name: 'over stdio, connected on import', source: ON_IMPORT },
  { name: "over HTTP, to Python's server", source: EACH_TRIAL, serve: pythonOverHttp },
  { name: 'over HTTP, to an older server with sessions', source: EACH_TRIAL, serve: mcpOverHttp, tools: 1 },
])(
  "Python's MCP client $name",
  async ({ source, isolate = false, serve, tools = 2 }) => {
    const { searchServer } = await services();
    const remote = await serve?.(searchServer.origin);
    const server = remote
      ? `"${remote.url}"`
      : `StdioServerParameters(command=sys.executable, args=["server.py", "${searchServer.origin}"])`;
    const folder = workspace({ 'bot.py': source(server), 'server.py': readFileSync(SERVER) });
    const pipeline = { python: 'bot.py:forecast', interpreter: PYTHON };
    const scenario = (configs) =>
      folder.write(
        's.json',
        JSON.stringify({ recording: 'r.db', questions: questions(2), pipeline, isolate, configs }),
      );
    const base = { prompt: 'news on' };

    expect(reasons(await record(scenario({ base }), { concurrency: 1 }))).toBe('');
    expect(searchServer.requests).toHaveLength(2 * tools);
    await Promise.all([searchServer.stop(), remote?.stop()]);
    rmSync(folder.path('server.py'));

    const configs = { base, reworded: { prompt: 'the latest about' }, blind: { ...base, evidence: 'none' } };
    const report = await replay(scenario(configs), { offline: true, concurrency: 1 });
    expect([reasons(report), probabilities(report)]).toEqual([
      '',
      { base: [0.75, 0.75], reworded: [0.75, 0.75], blind: [0, 0] },
    ]);
    expect(report.configs.map(({ evidence }) => evidence)).toMatchObject([
      { exact: 2 * tools },
      { pool: 2 * tools },
      { none: 2 * tools },
    ]);
  },
  600_000,
);
