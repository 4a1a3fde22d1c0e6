// Remakes recordings/demo.db from nothing.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { record, replay } from 'samefacts';

const scenario = fileURLToPath(new URL('scenario.ts', import.meta.url));
const recording = fileURLToPath(new URL('../../recordings/demo.db', import.meta.url));

mkdirSync(dirname(recording), { recursive: true });
rmSync(recording, { force: true });
await record(scenario);
const { trusted, comparisons } = await replay(scenario);
for (const { candidate, verdict } of comparisons) console.log(`${candidate}: ${verdict}`);
process.exitCode = trusted ? 0 : 3;
