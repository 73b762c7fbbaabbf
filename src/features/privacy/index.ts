import type { Feature } from '../../core/feature.js';
import { Privacy } from './privacy.js';
import { applyRetention, RETENTION_EVERY_MS } from './retention.js';

/** Exporting and erasing a contact, and deleting what is older than a tenant keeps. */
export const privacy = {
  start: ({ database, features }) => ({
    use: { privacy: new Privacy(database, () => features.all('contactData')) },
    chore: {
      everyMs: RETENTION_EVERY_MS,
      run: (signal: AbortSignal) => applyRetention(database, features.all('expiring').flat(), signal),
    },
  }),
} satisfies Feature;
