import type { Feature } from '../../core/feature.js';
import { Once } from './once.js';
import { Team } from './team.js';

const SWEEP_EVERY_MS = 3_600_000;

/** The people who work in a tenant, and what keeps their saves from happening twice. */
export const team = {
  start({ database, cipher }) {
    const once = new Once(database, cipher);
    return {
      use: { team: new Team(database), once },
      chore: { everyMs: SWEEP_EVERY_MS, run: () => once.sweep() },
      contactData: {
        exportFor: async () => ({}),
        eraseFor: (em, { tenantId }) => once.forget(em, tenantId),
        mergeInto: async () => {},
      },
    };
  },
} satisfies Feature;
