import { formatDay, formatNumber, formatTime, t } from './language.js';

/** A value as it is shown. GraphQL spells a field's type in capitals, and an import's preview does not. */
export function cellText(field: { type: string } | undefined, value: unknown): string {
  const type = field?.type.toUpperCase();
  if (value === null || value === undefined) return '—';
  if (typeof value === 'boolean') return value ? t('Yes', 'Sí') : 'No';
  if (typeof value === 'number') return formatNumber(value, { maximumFractionDigits: 10 });
  if (type === 'DATE') return formatDay(String(value));
  return type === 'DATETIME' ? formatTime(String(value)) : String(value);
}
