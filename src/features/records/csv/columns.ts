import { invalidInput } from '../../../platform/errors.js';
import { type Issue, type Problem, problem } from '../../../sdk/problem.js';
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

/** A column of a CSV file, matched with its field. */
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

/** An issue at a row of the file, and at a column by its title. Both are in its path and in its params. */
export function cellIssue(row: number, column: string, { code, params, message }: Problem): Issue {
  const path = `row ${row}, column ${quoted(column)}`;
  return { path, code, params: { ...params, row, column: column.slice(0, 80).toWellFormed() }, message };
}

/** Matches a header's cells with fields. An unknown column is an error unless it is listed in `ignored`. */
export function readHeader(fields: Field[], header: Row, ignored: string[]): Column[] {
  const fieldFor = fieldsByHeader(fields);
  const unwanted = new Set(ignored.map(headerKey));
  const issues: Issue[] = [];
  const refuse = (title: string, found: Problem): void =>
    void issues.push(cellIssue(header.number, title, found));
  const columns: Column[] = [];
  for (const [index, cell] of header.cells.entries()) {
    const title = cell.trim();
    if (!title || unwanted.has(headerKey(title))) continue;
    const field = fieldFor(title);
    if (!field) {
      const params = {
        keys: fields.map(({ key }) => key),
        ignore: encodeURIComponent(title.slice(0, 100).toWellFormed()),
      };
      refuse(
        title,
        problem(
          'unknown_column',
          'is not a field; rename it to one of {keys}, or pass ignore={ignore}',
          params,
        ),
      );
    } else if (columns.some((column) => column.field === field)) {
      refuse(
        title,
        problem('repeated_column', 'is a second column for the field {key}; delete one', { key: field.key }),
      );
    } else columns.push({ index, title, field });
  }
  const present = new Set(columns.map(({ field }) => field.key));
  // With ids, the rows may be changes to records that have these values already.
  for (const { key, required, default: fallback } of present.has('id') ? [] : fields) {
    if (required && fallback === undefined && !present.has(key)) {
      refuse(key, problem('missing_column', 'is required, and the file has no such column'));
    }
  }
  if (issues.length > 0) throw invalidInput(issues.slice(0, 100));
  return columns;
}
