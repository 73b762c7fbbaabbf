import { defineConfig } from 'vitest/config';

/** The runs that take too long for `npm test`. */
export default defineConfig({
  test: {
    include: ['test/faults/chaos/*.chaos.ts'],
    globalSetup: 'test/support/build.ts',
    fileParallelism: false,
    testTimeout: 1_800_000,
    hookTimeout: 90_000,
  },
});
