import { type Issue, invalidInput } from '../../../platform/errors.js';
import { type Field, plainField } from '../entity-input.js';
import { headerKey } from '../fields.js';
import { quoted } from '../notation.js';
import type { Row } from './table.js';

/** What an export has beside the fields. */
export const OWN_COLUMNS = [
  plainField('id', 'text'),
  plainField('contact_id', 'text'),
  plainField('created_at', 'datetime'),
];

export interface Column {
  index: number;
  /** As the file has it. */
  title: string;
  field: Field;
}

/** Finds a field by its key or its label. A key wins over another field's label. */
export function fieldsByHeader(fields: Field[]): (title: string) => Field | undefined {
  const all = [...OWN_COLUMNS, ...fields];
  const byHeader = new Map([
    ...all.flatMap((field): [string, Field][] => (field.label ? [[headerKey(field.label), field]] : [])),
    ...all.map((field): [string, Field] => [headerKey(field.key), field]),
  ]);
  return (title) => (title.length > 300 ? undefined : byHeader.get(headerKey(title)));
}

/** A, B, … AA, as a spreadsheet names its columns. */
export function columnLetters(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetters(Math.floor(index / 26) - 1) + last;
}

export function placeOf(row: Pick<Row, 'number'>, title: string): string {
  return `row ${row.number}, column ${quoted(title)}`;
}

/** No column is passed over unasked. */
export function readHeader(fields: Field[], header: Row, ignored: string[]): Column[] {
  const fieldFor = fieldsByHeader(fields);
  const unwanted = new Set(ignored.map(headerKey));
  const issues: Issue[] = [];
  const columns: Column[] = [];
  for (const [index, cell] of header.cells.entries()) {
    const title = cell.trim();
    if (!title || unwanted.has(headerKey(title))) continue;
    const field = fieldFor(title);
    const path = placeOf(header, title);
    if (!field) {
      const keys = fields.map(({ key }) => key).join(', ');
      const option = `ignore=${encodeURIComponent(title.slice(0, 100).toWellFormed())}`;
      issues.push({ path, message: `is not a field; rename it to one of ${keys}, or pass ${option}` });
    } else if (columns.some((column) => column.field === field)) {
      issues.push({ path, message: `is a second column for the field ${field.key}; delete one` });
    } else columns.push({ index, title, field });
  }
  const present = new Set(columns.map(({ field }) => field.key));
  // With ids, the rows may be changes to records that have these values already.
  for (const { key, required, default: fallback } of present.has('id') ? [] : fields) {
    if (required && fallback === undefined && !present.has(key)) {
      issues.push({ path: placeOf(header, key), message: 'is required, and the file has no such column' });
    }
  }
  if (issues.length > 0) throw invalidInput(issues.slice(0, 100));
  return columns;
}
