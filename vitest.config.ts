import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** They hold Turno to a time for a whole load, which another test beside them would eat into. */
const UNDER_LOAD = ['test/faults/crash-under-load.test.ts', 'test/faults/chaos/short.test.ts'];

/** Files that change their own process (its clock, variables or network settings), and so get a new one. */
const OWN_PROCESS = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((name) => `test/${name}`)
  .filter((file) => file.endsWith('.test.ts') && !file.includes('node_modules') && !UNDER_LOAD.includes(file))
  .filter((file) =>
    /\bvi\.(spyOn|stub|useFake|setSystem|mock)|configureNetwork/.test(readFileSync(file, 'utf8')),
  );

/** The folders with the longest files, many of which mostly wait. Begun last, they would leave the processors idle. */
const SLOW = /\/test\/(upgrade|faults|console|limits|ops|app|surfaces\/web)\//;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW.test(moduleId));
    return (await super.sort(files)).sort((one, other) => isSlow(other) - isSlow(one));
  }
}

const usual = {
  testTimeout: 90_000,
  hookTimeout: 90_000,
  // Node loads the build as it is, and once for each worker.
  server: { deps: { external: [/\/dist\/(src|channels|migrations|presets|schema)\//] } },
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    // Tests often wait, so two cores keep four busy. More could use up PostgreSQL's connections.
    maxWorkers: Math.min(4, 2 * availableParallelism()),
    sequence: { sequencer: SlowFirst },
    projects: [
      {
        test: {
          ...usual,
          name: 'shared process',
          include: ['test/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...OWN_PROCESS, ...UNDER_LOAD],
          isolate: false,
          setupFiles: 'test/support/fresh-modules.ts',
        },
      },
      { test: { ...usual, name: 'own process', include: OWN_PROCESS } },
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
