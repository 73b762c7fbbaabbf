import { fold } from '../../engine/text.js';
import { aboutValue, quoted } from '../../platform/about-value.js';
import { invalidInput } from '../../platform/errors.js';
import { type Issue, type Problem, problem } from '../../sdk/problem.js';
import { columnLetters } from '../workbooks/notation.js';
import type { FileOptions } from './options.js';
import type { Row, Table } from './table.js';

/** A column of a file, matched with its field. */
export interface Column<Field> {
  index: number;
  /** As the file has it, or its letters if it has none. */
  title: string;
  field: Field;
}

/** A key, label or header without case, accents or punctuation, so that `Fecha de alta` matches `fecha_de_alta`. */
export function headerKey(text: string): string {
  const { whole } = fold(text);
  return whole.replace(/[^\p{L}\p{M}\p{N}]/gu, '') || whole;
}

/** An issue at a row of the file, and at a column by its title. Both are in its path and in its params. */
export function cellIssue(row: number, column: string, { code, params, message }: Problem): Issue {
  const path = `row ${row}, column ${quoted(column)}`;
  return { path, code, params: { ...params, row, column: column.slice(0, 80).toWellFormed() }, message };
}

/** What a file's columns can be. `keys` are those to suggest. */
export interface Fields<Field> {
  keys: string[];
  fieldFor(title: string, index?: number): Field | undefined;
}

export function refuseChoice(choice: string, found: Problem): never {
  throw invalidInput([{ path: 'column', ...aboutValue(choice, found) }]);
}

/** The options `ignore` and `column`: by a column's index, what it is to be read as. An empty text leaves it out. */
export function choicesFor({ cells }: Row, { ignore = [], column = [] }: FileOptions): Map<number, string> {
  const indexes = new Map<string, number[]>();
  for (const [index, title] of cells.entries()) {
    const key = headerKey(title.trim());
    if (key && !indexes.get(key)?.push(index)) indexes.set(key, [index]);
  }
  const choices = new Map<number, string>();
  for (const title of new Set([ignore].flat().map(headerKey)))
    for (const index of indexes.get(title) ?? []) choices.set(index, '');
  for (const choice of new Set([column].flat())) {
    const colon = choice.lastIndexOf(':');
    const title = choice.slice(0, Math.max(0, colon)).trim();
    const [index] = /^#[1-9]\d{0,4}$/.test(title)
      ? [Number(title.slice(1)) - 1]
      : (indexes.get(headerKey(title)) ?? []);
    if (index === undefined)
      refuseChoice(
        choice,
        problem('no_such_column', 'names no column of the file; write it like PVP:price or #3:price'),
      );
    choices.set(index, choice.slice(colon + 1).trim());
  }
  return choices;
}

/** Matches a header's cells with fields. An unknown column is an issue unless it is hidden, or `choices` leaves it out. */
export function matchColumns<Field extends { key: string }>(
  { header, workbook }: Table,
  { keys, fieldFor }: Fields<Field>,
  choices: Map<number, string>,
  issues: Issue[],
): Column<Field>[] {
  const refuse = (title: string, found: Problem): void =>
    void issues.push(cellIssue(header.number, title, found));
  const columns: Column<Field>[] = [];
  for (const index of new Set([...header.cells.keys(), ...choices.keys()])) {
    const written = header.cells[index]?.trim() ?? '';
    const name = choices.get(index) ?? written;
    if (!name) continue;
    const title = written || columnLetters(index);
    const field = fieldFor(name, index);
    if (field && columns.some((column) => column.field === field))
      refuse(
        title,
        problem('repeated_column', 'is a second column for the field {key}; delete one', { key: field.key }),
      );
    else if (field) columns.push({ index, title, field });
    else if (choices.has(index))
      refuseChoice(name, problem('no_such_choice', 'is not one of: {keys}', { keys }));
    else if (!workbook?.hiddenColumns.has(index)) {
      const ignore = encodeURIComponent(title.slice(0, 100).toWellFormed());
      const text = 'is not a field; rename it to one of {keys}, or pass ignore={ignore}';
      refuse(title, problem('unknown_column', text, { keys, ignore }));
    }
  }
  return columns;
}
