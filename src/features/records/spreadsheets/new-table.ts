import { choicesFor, type Fields, headerKey, refuseChoice } from '../../../core/imports/columns.js';
import { dataRows, ImportFile, noHeader } from '../../../core/imports/import-file.js';
import { splitZone } from '../../../core/imports/local-times.js';
import { readTable, type Upload } from '../../../core/imports/read-table.js';
import type { Table } from '../../../core/imports/table.js';
import { refusal } from '../../../platform/errors.js';
import { slugFor } from '../../../platform/slug.js';
import { problem } from '../../../sdk/problem.js';
import { cutText } from '../../../sdk/storable.js';
import { type Field, MAX_FIELDS, plainField } from '../entity-input.js';
import { fieldsByHeader, OWN_COLUMNS, type RecordsFile } from './columns.js';
import { GUESSED_TYPES, guessTypes } from './guess-types.js';

const RESERVED = [...OWN_COLUMNS.map(({ key }) => key), 'updated_at'];

/**
 * Opens a file whose columns become the fields of a new entity. The option `column` gives a type in place of the
 * guessed one, and `key` names a column that is to be unique.
 */
export async function openAsNewTable(upload: Upload, key: string | undefined): Promise<RecordsFile> {
  const table = await readTable(upload, () => false);
  if (!table) throw noHeader(['name', 'price']);
  const data = await dataRows(table, upload.options);
  const choices = choicesFor(table.header, upload.options);
  const wanted = wantedColumns(table, choices);
  if (wanted.length > MAX_FIELDS) {
    const text = 'The file has {count} columns, and an entity has at most {maximum} fields. Leave some out.';
    throw refusal('too_large', 'too_many_fields', text, { count: wanted.length, maximum: MAX_FIELDS });
  }

  const guesses = await guessTypes(data.rows, wanted);
  const keys = keysFor(table, wanted);
  const byIndex = new Map(
    wanted.map(({ index, title }, place): [number, Field] => {
      const chosen = choices.get(index) ?? guesses[place] ?? 'text';
      const type =
        GUESSED_TYPES.find((known) => known === chosen.toLowerCase()) ??
        refuseChoice(chosen, problem('no_such_choice', 'is not one of: {keys}', { keys: GUESSED_TYPES }));
      return [index, { ...plainField(keys.get(index) ?? '', type), label: title || undefined }];
    }),
  );
  const unique = key && fieldsByHeader([...byIndex.values()]).fieldFor(key);
  for (const field of byIndex.values())
    if (field === unique) Object.assign(field, { unique: true, required: true });
  for (const [index, title] of table.header.cells.entries())
    if (title.trim() && !byIndex.has(index)) choices.set(index, '');
  const fields: Fields<Field> = { keys: ['name', 'price'], fieldFor: (_, index = -1) => byIndex.get(index) };
  return new ImportFile(table, data, fields, choices);
}

function titleAt({ header }: Table, index: number): string {
  return cutText(splitZone(header.cells[index]?.trim() ?? '').title.replace(/\s+/g, ' '), 200);
}

/** Unless they are asked for, a hidden column stays out, since it may hold costs, and so do an export's own columns. */
function wantedColumns(table: Table, choices: Map<number, string>): { index: number; title: string }[] {
  const titles = table.header.cells.map((_, index) => titleAt(table, index));
  const isExport = OWN_COLUMNS.every(({ key }) => titles.includes(key));
  return [...new Set([...titles.keys(), ...choices.keys()])]
    .map((index) => ({ index, title: titles[index] ?? '' }))
    .filter(({ index, title }) =>
      choices.has(index)
        ? choices.get(index)
        : title && !table.workbook?.hiddenColumns.has(index) && !(isExport && RESERVED.includes(title)),
    );
}

/** A key for each column, from its title. One that is taken gets the column's number. */
function keysFor(table: Table, wanted: { index: number }[]): Map<number, string> {
  const taken = new Set([...RESERVED, ...Object.getOwnPropertyNames(Object.prototype)].map(headerKey));
  return new Map(
    wanted.map(({ index }) => {
      const words = slugFor(titleAt(table, index), '').replace(/^-/, '').replaceAll('-', '_').slice(0, 40);
      let key = /^[a-z]/.test(words) ? words : `column_${words || index + 1}`;
      while (taken.has(headerKey(key))) key += `_${index + 1}`;
      taken.add(headerKey(key));
      return [index, key];
    }),
  );
}
