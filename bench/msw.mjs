// node bench/msw.mjs: the CPU time that MSW's handler adds to a request, as the median of interleaved rounds.
import { answer } from '../dist/traffic/handler.js';
import { toResponse } from '../dist/traffic/web-messages.js';

const REQUESTS = 5000;
const ROUNDS = 5;
const request = { method: 'POST', url: 'https://search.invalid/search', headers: {}, body: Buffer.from('{}') };
const reply = { status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from('{}') };
const respond = async () => reply;

async function microseconds(serve) {
  const start = process.cpuUsage();
  for (let sent = 0; sent < REQUESTS; sent++) await serve();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / REQUESTS;
}

const added = [];
for (let round = 0; round < ROUNDS; round++) {
  const through = await microseconds(() => answer(request, respond));
  added.push(through - (await microseconds(async () => toResponse(await respond(), request.method))));
}
console.log(`MSW adds ${added.sort((a, b) => a - b)[ROUNDS >> 1].toFixed(0)} µs of CPU to a request.`);
