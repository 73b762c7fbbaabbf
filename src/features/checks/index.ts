import type { Feature } from '../../core/feature.js';
import { CheckRunner } from './check-runner.js';
import { Checks } from './checks.js';

/** Example conversations that a draft must pass before it is published. */
export const checks = {
  start({ database, models, toolbox, agents }) {
    const runner = new CheckRunner(database, models, toolbox);
    return { use: { checks: new Checks(database, runner, agents) }, agentHooks: runner, runner };
  },
} satisfies Feature;
