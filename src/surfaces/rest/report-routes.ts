import { reportsCsv } from '../../features/reports/json.js';
import type { Call, Route } from './route.js';

const path = '/api/tenants/:slug/reports';
const PERIOD = {
  from: 'The start: a day in UTC, or a time with its offset.',
  to: 'The end, which is not part of the period.',
};
const csv = { method: 'GET', status: 200, response: 'text/csv; charset=utf-8' } as const;

const periodOf = ({ from, to }: Call['query']) => ({ from: String(from), to: String(to) });

export const REPORT_ROUTES: Route[] = [
  {
    ...csv,
    name: 'exportReport',
    summary: "Download a period's figures as a CSV file",
    path: `${path}/export`,
    query: { ...PERIOD, agent: "Only this agent's, by id or slug." },
    handle: async ({ use, caller, query }) =>
      reportsCsv([await use.figures.report(caller, { ...periodOf(query), agent: query.agent?.toString() })]),
  },
  {
    ...csv,
    name: 'exportAgencyReport',
    summary: "Download a period's figures for each of the caller's tenants, and their total, as a CSV file",
    path: `${path}/agency/export`,
    query: PERIOD,
    async handle({ use, caller, query }) {
      const { tenants, total } = await use.figures.acrossTenants(caller, periodOf(query));
      return reportsCsv([...tenants, total]);
    },
  },
];
