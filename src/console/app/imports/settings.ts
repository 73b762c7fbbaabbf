import type { ImportPreview } from '../../../sdk/import-preview.js';

export type PreviewField = ImportPreview['fields'][number];

/** What a file is imported into. */
export interface Destination {
  /** Of its import route, under the tenant's. */
  path: string;
  /** Only for a new entity, where a column is given one of these and not a field. */
  types?: Record<string, string>;
  fieldName(field: PreviewField): string;
}

/** The options of an import, named as its route names them. One that is blank is not sent. */
export const NO_SETTINGS = {
  sheet: '',
  encoding: '',
  header_row: '',
  footer_rows: '',
  decimal: '',
  date_order: '',
  earliest_year: '',
  timezone: '',
  skip_hidden: false,
  skip_rows: Array.of<number>(),
  /** By a column's number, its field or type. Blank leaves it out. */
  columns: Object.fromEntries(Array.of<[string, string]>()),
  key: '',
  tag: '',
  name: '',
  access: '',
};
export type Settings = typeof NO_SETTINGS;

export function queryOf({ columns, ...options }: Settings): string {
  return new URLSearchParams([
    ...Object.entries(options).flatMap(([name, value]) =>
      value && String(value).trim() ? [[name, String(value)]] : [],
    ),
    ...Object.entries(columns).map(([number, choice]) => ['column', `#${number}:${choice}`]),
  ]).toString();
}
