import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const usual = { testTimeout: 90_000, hookTimeout: 90_000 };
/** They hold Turno to a time for a whole load, which another test beside them would eat into. */
const UNDER_LOAD = ['test/faults/crash.test.ts', 'test/faults/chaos/**/*.test.ts'];

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        test: {
          ...usual,
          name: 'all',
          include: ['test/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...UNDER_LOAD],
          // Most tests wait on gateway processes, so two at a time pay off on any machine.
          maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
        },
      },
      {
        test: {
          ...usual,
          name: 'under load',
          include: UNDER_LOAD,
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
