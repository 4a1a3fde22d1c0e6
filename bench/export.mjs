// Time and peak memory of `export`, and of importing it back. Usage: node bench/export.mjs [searches]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { jsonResponse } from '../build/domain/http.js';
import { withRecording } from '../build/store/recording.js';
import { ImportInspector } from '../build/transfer/import-inspector.js';

const SEARCHES = Number(process.argv[2] ?? 10_000);
const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const REPORT_USAGE = `data:text/javascript,process.on('exit',()=>console.error(JSON.stringify(process.resourceUsage())))`;
const FILLER = 'The bank held its rate, and said that it would watch prices and wages. '.repeat(56);

/** A Tavily search whose reply is about 20 KB. */
function search(number) {
  const results = [0, 1, 2, 3, 4].map((rank) => ({
    url: `https://news.example/${number}/${rank}`,
    title: `Report ${number}.${rank}`,
    content: `${number}.${rank} ${FILLER}`,
  }));
  const query = `query ${number}`;
  return {
    request: { method: 'POST', url: 'https://api.tavily.com/search', ...jsonResponse({ query }) },
    response: jsonResponse({ query, images: [], results }),
  };
}

function measure(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, CLI, ...args, '--json']);
  if (status !== 0) throw new Error(`${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(`${stderr}`.trim().split('\n').at(-1));
  return {
    'CPU s': Math.round((userCPUTime + systemCPUTime) / 1e5) / 10,
    'peak MB': Math.round(maxRSS / 1024),
    digest: JSON.parse(stdout).digest.slice(0, 12),
  };
}

const dir = mkdtempSync(join(tmpdir(), 'samefacts-bench-'));
const [recording, lines, har] = ['r.db', 'e.jsonl', 'e.har'].map((name) => join(dir, name));
try {
  await withRecording(recording, 'create', ({ questions, exchanges }) => {
    const inspector = new ImportInspector({}, undefined);
    questions.put(Array.from({ length: Math.ceil(SEARCHES / 10) }, (_, at) => ({ id: `q${at}`, text: 'Will it?' })));
    for (let number = 0; number < SEARCHES; number++) {
      exchanges.add({ ...inspector.prepare(search(number), new Date()), question: `q${Math.floor(number / 10)}` });
    }
  });
  const rows = { 'export HAR': measure('export', recording, '--output', har) };
  rmSync(har);
  rows['export JSON Lines'] = measure('export', recording, '--output', lines);
  rows['import JSON Lines'] = measure('import', lines, '--into', join(dir, 'back.db'));
  console.log(`${SEARCHES} searches, ${Math.round(statSync(lines).size / 1e6)} MB as JSON Lines`);
  console.table(rows);
} finally {
  rmSync(dir, { recursive: true });
}
