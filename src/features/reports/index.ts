import type { Feature } from '../../core/feature.js';
import { Reports } from './reports.js';
import { Teaching } from './teaching.js';

/** Figures about a tenant's runs, and teaching an agent from what it could not answer. */
export const reports = {
  start: ({ database, agents }) => ({
    use: { reports: new Reports(database), teaching: new Teaching(database, agents) },
  }),
} satisfies Feature;
