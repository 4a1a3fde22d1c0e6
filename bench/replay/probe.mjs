// Preloaded into every measured process. It reports on file descriptor 3 as the process ends.
import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { firstResponse } from './workload.mjs';

if (isMainThread) {
  process.on('exit', () => {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    const figures = { megabytes: maxRSS / 1024, cpuMs: (userCPUTime + systemCPUTime) / 1000, firstMs: firstResponse() };
    writeSync(3, JSON.stringify(figures));
  });
}
