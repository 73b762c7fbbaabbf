import type { Feature } from '../../core/feature.js';
import { Reports } from './reports.js';

/** Figures about a tenant's runs. */
export const reports = {
  start: ({ database }) => ({ use: { reports: new Reports(database) } }),
} satisfies Feature;
