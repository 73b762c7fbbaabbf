import { type Column as AnyColumn, cellIssue, headerKey, matchColumns } from '../../../core/csv/columns.js';
import type { Row } from '../../../core/csv/table.js';
import { invalidInput } from '../../../platform/errors.js';
import { type Issue, problem } from '../../../sdk/problem.js';
import { type Field, plainField } from '../entity-input.js';

/** What an export has beside the fields. */
export const OWN_COLUMNS = [
  plainField('id', 'text'),
  plainField('contact_id', 'text'),
  plainField('created_at', 'datetime'),
];

export type Column = AnyColumn<Field>;

/** Finds a field by its key or its label. A key wins over another field's label. */
export function fieldsByHeader(fields: Field[]): (title: string) => Field | undefined {
  const all = [...OWN_COLUMNS, ...fields];
  const byHeader = new Map([
    ...all.flatMap((field): [string, Field][] => (field.label ? [[headerKey(field.label), field]] : [])),
    ...all.map((field): [string, Field] => [headerKey(field.key), field]),
  ]);
  return (title) => (title.length > 300 ? undefined : byHeader.get(headerKey(title)));
}

/** Matches a header's cells with fields. An unknown column is an error unless it is listed in `ignored`. */
export function readHeader(fields: Field[], header: Row, ignored: string[]): Column[] {
  const issues: Issue[] = [];
  const known = { keys: fields.map(({ key }) => key), fieldFor: fieldsByHeader(fields) };
  const columns = matchColumns(header, known, ignored, issues);
  const present = new Set(columns.map(({ field }) => field.key));
  // With ids, the rows may be changes to records that have these values already.
  for (const { key, required, default: fallback } of present.has('id') ? [] : fields) {
    if (required && fallback === undefined && !present.has(key)) {
      issues.push(
        cellIssue(
          header.number,
          key,
          problem('missing_column', 'is required, and the file has no such column'),
        ),
      );
    }
  }
  if (issues.length > 0) throw invalidInput(issues.slice(0, 100));
  return columns;
}
