import {
  type Column as AnyColumn,
  cellIssue,
  type Fields,
  headerKey,
} from '../../../core/imports/columns.js';
import type { ImportFile } from '../../../core/imports/import-file.js';
import { splitZone } from '../../../core/imports/local-times.js';
import { invalidField } from '../../../platform/errors.js';
import { problem } from '../../../sdk/problem.js';
import { type Field, plainField } from '../entity-input.js';

/** What an export has beside the fields. */
export const OWN_COLUMNS = [
  plainField('id', 'text'),
  plainField('contact_id', 'text'),
  plainField('created_at', 'datetime'),
];

export type Column = AnyColumn<Field>;
export type RecordsFile = ImportFile<Field>;

/**
 * Finds a field by its key or its label. A key wins over another field's label, but a label that is spelled exactly
 * so, such as `ID`, wins over an export's own column in another spelling.
 */
export function fieldsByHeader(fields: Field[]): Fields<Field> {
  const byHeader = (all: Field[], name: 'key' | 'label'): [string, Field][] =>
    all.flatMap((field) => (field[name] ? [[headerKey(field[name]), field]] : []));
  const exact = new Map([
    ...fields.map((field) => [field.label, field] as const),
    ...OWN_COLUMNS.map((field) => [field.key, field] as const),
  ]);
  const loose = new Map([...byHeader(fields, 'label'), ...byHeader([...OWN_COLUMNS, ...fields], 'key')]);
  const find = (title: string): Field | undefined => {
    const field = loose.get(headerKey(title));
    return field && OWN_COLUMNS.includes(field) ? (exact.get(title) ?? field) : field;
  };
  return {
    keys: fields.map(({ key }) => key),
    fieldFor: (title) => (title.length > 300 ? undefined : (find(title) ?? find(splitZone(title).title))),
  };
}

/** The unique field that the option `key` names. */
export function keyField(fields: Field[], name: string): Field {
  const field = fieldsByHeader(fields).fieldFor(name);
  if (field?.unique) return field;
  const keys = fields.filter(({ unique }) => unique).map(({ key }) => key);
  throw keys.length > 0
    ? invalidField('key', 'bad_import_key', 'must be a unique field: {keys}', { keys })
    : invalidField(
        'key',
        'no_unique_field',
        'must be a unique field, and the entity has none; make one unique first',
      );
}

/** Notes each column that the file must have and lacks. */
export function checkRequired(file: RecordsFile, fields: Field[], key: Field | undefined): void {
  // With ids or a key, the rows may be changes to records that have these values already.
  const needed = key
    ? [key]
    : file.columnOf('id')
      ? []
      : fields.filter((field) => field.required && field.default === undefined);
  const missing = problem('missing_column', 'is required, and the file has no such column');
  for (const field of needed)
    if (!file.columnOf(field.key))
      file.headerIssues.push(cellIssue(file.table.header.number, field.key, missing));
}
