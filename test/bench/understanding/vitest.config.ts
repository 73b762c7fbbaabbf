import { defineConfig } from 'vitest/config';

/** These benchmarks use the tests' gateway, fakes and generators, and are no part of `npm test`. */
export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    include: ['test/bench/understanding/{conversations,growth}.ts'],
    testTimeout: 900_000,
    hookTimeout: 90_000,
  },
});
