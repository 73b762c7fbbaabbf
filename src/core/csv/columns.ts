import { fold } from '../../engine/text.js';
import { quoted } from '../../platform/about-value.js';
import { type Issue, type Problem, problem } from '../../sdk/problem.js';
import type { Row } from './table.js';

/** A column of a CSV file, matched with its field. */
export interface Column<Field> {
  index: number;
  /** As the file has it. */
  title: string;
  field: Field;
}

/** A key, label or CSV header without case, accents or punctuation, so that `Fecha de alta` matches `fecha_de_alta`. */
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
  fieldFor(title: string): Field | undefined;
}

/** Matches a header's cells with fields. An unknown column is an issue unless it is listed in `ignored`. */
export function matchColumns<Field extends { key: string }>(
  header: Row,
  { keys, fieldFor }: Fields<Field>,
  ignored: string[],
  issues: Issue[],
): Column<Field>[] {
  const unwanted = new Set(ignored.map(headerKey));
  const refuse = (title: string, found: Problem): void =>
    void issues.push(cellIssue(header.number, title, found));
  const columns: Column<Field>[] = [];
  for (const [index, cell] of header.cells.entries()) {
    const title = cell.trim();
    if (!title || unwanted.has(headerKey(title))) continue;
    const field = fieldFor(title);
    if (!field) {
      const params = {
        keys,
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
  return columns;
}
