import { defineConfig } from 'vitest/config';

/** The conversations run on the tests' gateway and fakes, and are no part of `npm test`. */
export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    include: ['test/bench/understanding/conversations.ts'],
    testTimeout: 900_000,
    hookTimeout: 90_000,
  },
});
