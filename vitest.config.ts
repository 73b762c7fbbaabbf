import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/node_modules/**'],
    globalSetup: 'test/support/build.ts',
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
