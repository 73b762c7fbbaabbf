import { escapeFormulas } from '../../core/csv/formulas.js';
import { csvLine, headerLine } from '../../core/csv/lines.js';
import type { Report } from './figures.js';

const snake = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const snakeKeys = (row: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [snake(key), value]));

export function reportJson(report: Report): object {
  return { ...snakeKeys(report), spending: report.spending.map(snakeKeys) };
}

const COLUMNS = [
  'conversations',
  'messages',
  'withoutPerson',
  'withoutPersonShare',
  'handoffs',
  'handoffsAnswered',
  'firstReplySeconds',
  'slowFirstReplySeconds',
  'bookingsMade',
  'bookingsMadeInChat',
  'bookingsMoved',
  'bookingsCancelled',
  'bookingsMissed',
  'bookingsAttended',
  'tokens',
  'cost',
  'knownCost',
  'testTokens',
  'testCost',
] as const satisfies (keyof Report)[];

/** A row for each report. An unknown cost is a word, since a spreadsheet would add up an empty cell as zero. */
export function reportsCsv(reports: Report[]): string {
  const lines = reports.map((report) =>
    csvLine([
      report.tenant?.slug ?? null,
      escapeFormulas(report.tenant?.name ?? 'Total'),
      report.from.toISOString(),
      report.to.toISOString(),
      ...COLUMNS.map((column) => {
        const value = report[column];
        if (value === null) return /cost$/i.test(column) ? 'unknown' : null;
        return String(Number(value.toFixed(6)));
      }),
      report.currency,
    ]),
  );
  return [headerLine(['tenant', 'name', 'from', 'to', ...COLUMNS.map(snake), 'currency']), ...lines].join('');
}
