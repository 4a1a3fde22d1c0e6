import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path: string) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

const project = (name: string, include: string[], exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include, exclude },
});

export default defineConfig({
  resolve: {
    alias: [
      { find: /^samefacts$/, replacement: source('index.ts') },
      { find: /^samefacts\/(\w+)$/, replacement: source('$1/index.ts') },
    ],
  },
  test: {
    maxWorkers: '100%',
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
