import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { record, replay } from '../../src/index.ts';
import { probabilities, trialsIn } from '../support/command.ts';
import { loopback } from '../support/loopback.ts';
import { PYTHON } from '../support/programs.ts';
import { questions, reasons, services, study, warnings } from '../support/study.ts';

const named = (...ids) => ids.map((id) => ({ id, text: id, outcome: 1 }));
const oneAtATime = { concurrency: 1 };

/** A study of the function `forecast` in `source`. */
function bot(source, scenario = {}, files = {}) {
  const folder = study({});
  for (const [name, text] of Object.entries({ 'bot.py': source, ...files })) folder.write(name, text);
  const settings = { recording: 'study.db', questions: questions(3), configs: { base: {} }, allowSilentTrials: true };
  const pipeline = { python: 'bot.py:forecast', interpreter: PYTHON };
  const saved = (overrides) =>
    folder.write('s.json', JSON.stringify({ ...settings, pipeline, ...scenario, ...overrides }));
  return {
    ...folder,
    record: (overrides = {}, options = {}) => record(saved(overrides), options),
    replay: (overrides = {}, options = {}) => replay(saved(overrides), options),
    results: async () =>
      Object.fromEntries(
        (await trialsIn(folder)).map((trial) => [trial.question, trial.reason ?? trial.rationale ?? trial.answer]),
      ),
  };
}

const searching = (origin) => `
import json, urllib.request
def search(query):
    request = urllib.request.Request("${origin}/search", json.dumps({"query": query}).encode(), {"content-type": "application/json"})
    return json.load(urllib.request.urlopen(request))["results"]
`;

describe('a Python function', () => {
  test('may be async, print what it likes, keep a client between trials, and return a model', async () => {
    const { searchServer, evidence } = await services();
    const trip = bot(
      `import aiohttp, pydantic, sys
from helpers import PROBABILITY
session = None
class Answer(pydantic.BaseModel):
    probability: float
    rationale: str
async def forecast(trial):
    global session
    session = session or aiohttp.ClientSession()
    print(0.1, trial["question"]["id"], repr(sys.stdin.read()))
    async with session.post("${searchServer.origin}/search", json={"query": trial["question"]["text"]}) as response:
        return Answer(probability=PROBABILITY, rationale=(await response.json())["results"][0]["title"] + " é")
if __name__ == "__main__":
    raise SystemExit("run as a script")`,
      { evidence },
      { 'helpers.py': 'PROBABILITY = 0.8' },
    );
    expect(reasons(await trip.record({}, oneAtATime))).toBe('');
    await searchServer.stop();
    expect(probabilities(await trip.replay({}, { offline: true }))).toEqual({ base: [0.8, 0.8, 0.8] });
    expect((await trialsIn(trip)).map(({ rationale, stderr }) => [rationale, stderr])).toEqual(
      questions(3).map(({ id, text }) => [`${text} 1 é`, `0.1 ${id} ''\n`]),
    );
  });

  test.each([false, true])('fails one trial at a time, however it goes wrong (isolate: %s)', async (isolate) => {
    const trip = bot(
      `import os, sys, time
def forecast(trial):
    name = trial["question"]["id"]
    if name == "raises": {}["key"]
    if name == "exits": sys.exit(4)
    if name == "crashes": os._exit(9)
    if name == "hangs": time.sleep(600)
    return {"nan": float("nan"), "object": object(), "none": None}.get(name, 0.75)`,
      {
        isolate,
        timeout: 3,
        questions: named('raises', 'a', 'exits', 'crashes', 'b', 'hangs', 'c', 'nan', 'object', 'none'),
      },
    );
    await trip.record({}, oneAtATime);
    expect(await trip.results()).toEqual({
      ...{ a: 0.75, b: 0.75, c: 0.75 },
      raises: "The function bot.py:forecast raised KeyError: 'key' (bot.py:4)",
      exits: expect.stringMatching(/SystemExit: 4/),
      crashes: expect.stringMatching(/exited with code 9/),
      hangs: expect.stringMatching(/time limit of 3 s/),
      nan: expect.stringMatching(/JSON cannot hold/),
      object: expect.stringMatching(/JSON cannot hold: a value of type object/),
      none: expect.stringMatching(/returned null/),
    });
  });

  test("is not charged for its imports, even when they outlast a trial's time limit", async () => {
    const trip = bot('import time\ntime.sleep(1.5)\ndef forecast(trial): return 0.5', { timeout: 1 });
    expect(reasons(await trip.record())).toBe('');
  });

  test.each([
    ['import no_such_package', {}, /did not load.*ModuleNotFoundError.*no_such_package.*\(bot\.py:1\).*interpreter/s],
    ['def predict(trial): pass', {}, /no function "forecast" in bot\.py, which defines: predict/],
    ['def forecast(:', {}, /SyntaxError.*bot\.py, line 1/],
    ['', { python: 'absent.py:forecast' }, /No file at .*absent\.py/],
    ['', { python: 'bot.py' }, /such as 'bot\.py:forecast'|\{ python: 'bot\.py:forecast' \}/],
    ['', { interpreter: 'no-such-python' }, /"no-such-python" was not found/],
  ])('that cannot load is one error, and makes no recording: %s %j', async (source, changes, message) => {
    const trip = bot(source, { pipeline: { python: 'bot.py:forecast', interpreter: PYTHON, ...changes } });
    await expect(trip.record()).rejects.toThrow(message);
    expect(existsSync(trip.recording)).toBe(false);
  });

  test('may be in a package, and a change to it is a change of code', async () => {
    const files = {
      'agent/__init__.py': '',
      'agent/main.py': 'from .odds import ODDS\ndef run(trial): return ODDS',
      'agent/odds.py': 'ODDS = 0.25',
    };
    const trip = bot('', { pipeline: { python: 'agent.main:run', interpreter: PYTHON } }, files);
    await trip.record();
    trip.write('agent/odds.py', 'ODDS = 0.625');
    const report = await trip.replay();
    expect([reasons(report), probabilities(report)]).toEqual(['', { base: [0.625, 0.625, 0.625] }]);
  });

  test('has what it downloads on import recorded once, and as no evidence of any question', async () => {
    const prices = await loopback(() => 0.4);
    const trip = bot(
      `import urllib.request\nPRICE = float(urllib.request.urlopen("${prices.origin}/prices").read())\ndef forecast(trial): return PRICE`,
    );
    await trip.record();
    await prices.stop();
    const report = await trip.replay({}, { offline: true });
    expect([prices.requests.length, probabilities(report), report.configs[0].evidence.exact]).toEqual([
      1,
      { base: [0.4, 0.4, 0.4] },
      0,
    ]);
    trip.write(
      'bot.py',
      `import urllib.request\ntry: urllib.request.urlopen("${prices.origin}/other")\nexcept OSError: pass\ndef forecast(trial): return 0.5`,
    );
    await expect(trip.replay()).rejects.toThrow(/no answer to GET .*\/other, which the pipeline asks for as it loads/);
  });
});

describe('state', () => {
  const caching = (origin, key, setUp = '') => `${searching(origin)}
${setUp}
cache = {}
def forecast(trial):
    query = ${key}
    if query not in cache: cache[query] = search(query)
    return 0.9 if cache[query] else 0.5`;
  const withBlind = { configs: { base: {}, blind: { evidence: 'none' } } };
  const RIGHT = { base: [0.9, 0.9, 0.9], blind: [0.5, 0.5, 0.5] };

  test('never passes between configurations', async () => {
    const { searchServer, evidence } = await services();
    const trip = bot(caching(searchServer.origin, 'trial["question"]["text"]'), { evidence });
    await trip.record({}, oneAtATime);
    const report = await trip.replay(withBlind, oneAtATime);
    expect([reasons(report), probabilities(report)]).toEqual(['', RIGHT]);
  });

  test.each([
    ['a fork for each trial', '', 1],
    [
      'a process for each, if a thread is running',
      'import threading, time\nthreading.Thread(target=time.sleep, args=(600,), daemon=True).start()',
      6,
    ],
  ])('under isolate, passes between no trials: %s', async (_, setUp, imports) => {
    const { searchServer, evidence } = await services();
    const source = caching(searchServer.origin, '"the news"', `${setUp}\nopen("imports", "a").write(".")`);
    const trip = bot(source, { evidence, isolate: true });
    await trip.record({}, oneAtATime);
    trip.write('imports', '');
    const report = await trip.replay(withBlind, oneAtATime);
    expect([reasons(report), probabilities(report), report.configs[0].evidence.exact]).toEqual(['', RIGHT, 3]);
    expect(readFileSync(trip.path('imports'), 'utf8')).toHaveLength(imports);
    expect(/starts Python again for each trial/.test(warnings(report))).toBe(imports > 1);
  });
});

test.each([
  ['', 3],
  ['random.seed(1)', 1],
])('a fork draws the random numbers that a new process would: %j', async (seeding, distinct) => {
  const trip = bot(`import random\n${seeding}\ndef forecast(trial): return random.random()`, { isolate: true });
  await trip.record({}, oneAtATime);
  expect(new Set(Object.values(await trip.results())).size).toBe(distinct);
});

describe('the clock', () => {
  const asked = [
    { id: 'spring', text: 'a', asOf: '2024-03-01T10:00:00.250Z' },
    { id: 'summer', text: 'b', asOf: '2021-07-09T23:30:00Z' },
  ];
  const READINGS = `
import time, pydantic
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo
TODAY = date.today()
class Note(pydantic.BaseModel):
    at: datetime
def forecast(trial):
    time.sleep(0.01)
    return {"probability": 0.5, "rationale": " | ".join(map(str, [
        TODAY, datetime.now(), datetime.utcnow() - timedelta(days=1), datetime.now(ZoneInfo("Asia/Tokyo")).isoformat(),
        Note(at=datetime.today()).model_dump_json(), time.time(), time.time_ns(), int(time.time() * 1000),
        datetime.fromtimestamp(time.time(), timezone.utc).date(), time.strftime("%d %H:%M %Z"), time.gmtime().tm_year,
        repr(datetime.now().astimezone(timezone.utc))[:30],
    ]))}`;

  test.each([false, true])(
    "gives every way to read it the question's time, on import too (isolate: %s)",
    async (isolate) => {
      const trip = bot(READINGS, { questions: asked, clock: 'asOf', isolate });
      expect(reasons(await trip.record({}, oneAtATime))).toBe('');
      const { spring, summer } = await trip.results();
      expect(spring.split(' | ')).toEqual([
        ...[
          '2024-03-01',
          '2024-03-01 10:00:00.250000',
          '2024-02-29 10:00:00.250000',
          '2024-03-01T19:00:00.250000+09:00',
        ],
        ...['{"at":"2024-03-01T10:00:00.250000"}', '1709287200.25', '1709287200250000000', '1709287200250'],
        ...['2024-03-01', '01 10:00 UTC', '2024', 'datetime.datetime(2024, 3, 1, '],
      ]);
      expect(summer).toMatch(/^2021-07-09 \| 2021-07-09 23:30:00 \|/);
    },
  );

  test('lets deadlines pass and limiters wait, though it jumps back years, and signs with the real time', async () => {
    const trip = bot(
      `import asyncio, time
from datetime import datetime, timedelta, timezone
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
last_call = None
def sign(): return int(time.time())
async def forecast(trial):
    global last_call
    if last_call: time.sleep(max(0, 0.05 - (time.time() - last_call)))
    last_call, started = time.time(), time.monotonic()
    deadline = time.time() + 0.05
    while time.time() < deadline: pass
    until = datetime.now() + timedelta(seconds=0.05)
    while datetime.now() < until: await asyncio.sleep(0.01)
    request = AWSRequest("GET", "https://service.test/")
    SigV4Auth(Credentials("a", "b"), "s", "r").add_auth(request)
    waited = time.monotonic() - started >= 0.1 and time.time() - last_call >= 0.1
    return {"probability": 0.5, "rationale": f"{waited} {request.headers['X-Amz-Date'][:4]} {time.gmtime(sign()).tm_year}"}`,
      { questions: asked, clock: 'asOf', timeout: 30 },
    );
    await trip.record({}, oneAtATime);
    const year = new Date().getUTCFullYear();
    expect(await trip.results()).toEqual({ spring: `True ${year} ${year}`, summer: `True ${year} ${year}` });
  });

  test('counts the days to a date that is made from a reading, and keeps a copy as a reading', async () => {
    const trip = bot(
      `import copy, pickle, time
from datetime import datetime, timezone
def forecast(trial):
    started = copy.deepcopy(datetime.now().replace(tzinfo=timezone.utc))
    time.sleep(0.01)
    now = datetime.now(timezone.utc)
    days = [(now.replace(month=12, day=31) - now).days, (now - type(now)(now.year, 1, 1, tzinfo=timezone.utc)).days]
    has_run = 0.01 <= (now - started).total_seconds() < 600
    return {"probability": 0.5, "rationale": f"{days} {has_run} {type(pickle.loads(pickle.dumps(now))).__name__}"}`,
      { questions: asked.slice(0, 1), clock: 'asOf' },
    );
    await trip.record();
    expect(await trip.results()).toEqual({ spring: '[305, 60] True datetime' });
  });

  test('reaches a Python command that is started for each trial', async () => {
    const source =
      'import datetime, json\nprint(json.dumps({"probability": 0.5, "rationale": str(datetime.date.today())}))';
    const trip = bot(source, { pipeline: { command: [PYTHON, 'bot.py'] }, questions: asked, clock: 'asOf' });
    await trip.record();
    expect(await trip.results()).toEqual({ spring: '2024-03-01', summer: '2021-07-09' });
  });
});
