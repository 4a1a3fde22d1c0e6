// The time to score 1,000,000 forecasts, and to cross-validate an exponent on 10,000.
import { fitCalibration, scoreForecasts } from '../dist/scoring/index.js';
import { generator } from './verdicts/worlds.mjs';

function sample(size) {
  const { uniform } = generator(size);
  const probabilities = Array.from({ length: size }, uniform);
  return { probabilities, outcomes: probabilities.map((p) => Number(uniform() < p)) };
}

function time(name, targetMs, work) {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  work();
  const [elapsed, { user, system }] = [performance.now() - start, process.cpuUsage(cpu)];
  const figures = `${elapsed.toFixed(0)} ms (${((user + system) / 1000).toFixed(0)} ms of CPU)`;
  console.log(`${name}: ${figures}, ${(elapsed / targetMs).toFixed(2)} of the target of ${targetMs} ms`);
}

const [large, small] = [sample(1_000_000), sample(10_000)];
time('Every score and the isotonic split, 1,000,000 distinct forecasts', 1000, () =>
  scoreForecasts(large.probabilities, large.outcomes),
);
time('Leave-one-out exponent, 10,000 forecasts', 2000, () => fitCalibration('exponent', small));
