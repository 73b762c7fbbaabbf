import { defineConfig } from 'vitest/config';
import usual from '../../../vitest.config.js';

/** The runs that take too long for `npm test`. */
export default defineConfig({
  test: {
    ...usual.test,
    include: ['test/faults/chaos/*.chaos.ts'],
    fileParallelism: false,
    testTimeout: 1_800_000,
  },
});
