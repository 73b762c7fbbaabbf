import type { Feature } from '../../core/feature.js';
import { agentsPart } from './parts/agents.js';
import { businessPart, promptsPart, providersPart } from './parts/basics.js';
import { Setups } from './setups.js';

/** A tenant's set-up as files. Each feature gives its own kinds of thing, and those of the core are here. */
export const setup = {
  start: (needs) => ({
    use: { setups: new Setups(needs) },
    setup: [businessPart(needs), providersPart(needs), promptsPart(needs), agentsPart(needs)],
  }),
} satisfies Feature;
