import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 90_000,
    hookTimeout: 90_000,
    // Most tests wait on gateway processes, so two at a time pay off on any machine.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
  },
});
