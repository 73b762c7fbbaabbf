import type { Feature } from '../../core/feature.js';
import { Figures } from './figures.js';
import { PriceList, Prices } from './prices.js';
import { Reports } from './reports.js';
import { Teaching } from './teaching.js';

/** Figures about what a tenant's agents did and cost, and teaching an agent from what it could not answer. */
export const reports = {
  tables: [PriceList],
  start: ({ database, agents, models }) => ({
    use: {
      reports: new Reports(database),
      figures: new Figures(database),
      prices: new Prices(database, models),
      teaching: new Teaching(database, agents),
    },
  }),
} satisfies Feature;
