import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const built = (path: string) => fileURLToPath(new URL(`build/${path}.js`, import.meta.url));

const project = (name: string, include: string[], exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include, exclude },
});

export default defineConfig({
  resolve: {
    // Node runs the compiled modules itself, several times as fast as Vite runs their source. So build first.
    alias: [
      { find: /^samefacts$/, replacement: built('index') },
      { find: /^samefacts\/(\w+)$/, replacement: built('$1/index') },
      { find: /^(?:\.\.\/)+src\/(.*)\.ts$/, replacement: built('$1') },
    ],
  },
  test: {
    maxWorkers: '100%',
    isolate: false,
    server: { deps: { external: [/\/(build|dist)\//] } },
    tags: [
      { name: 'slow', description: 'Stress tests and whole SDKs, which `npm test` leaves to `npm run test:slow`.' },
    ],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      // Needs nothing outside the repository.
      project('core', ['test/**/*.test.ts', 'scenarios/**/*.test.ts'], ['test/reference/**', 'test/system/**']),
      // Reads the reference data in place.
      project('reference', ['test/reference/**/*.test.ts']),
      // Needs programs that .ci/run installs: Chromium, Python clients, actionlint.
      project('system', ['test/system/**/*.test.ts']),
    ],
  },
});
