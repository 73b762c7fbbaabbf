/** A property test's seed and number of cases. `FUZZ_SEED=7 FUZZ_RUNS=10000` tries other cases, and more. */
export const seeded = (seed: number, numRuns: number) => ({
  seed: Number(process.env.FUZZ_SEED ?? seed),
  numRuns: Number(process.env.FUZZ_RUNS ?? numRuns),
});
