import type { Issue } from './problem.js';

export type ShownValue = string | number | boolean | null;

/** A row that an import would add or change, with the values that it sets. */
export interface RowChange {
  row: number;
  /** What the record or contact goes by. */
  name: string;
  values: { field: string; before: ShownValue; after: ShownValue }[];
}

/** What importing a file would do. The console reads it as the gateway writes it. */
export interface ImportPreview {
  format: 'csv' | 'xlsx';
  encoding: string | null;
  sheet: string | null;
  sheets: string[];
  header_row: number;
  /** How the file's numbers and dates were read. Null where it has none as text, or they do not tell. */
  decimal: 'point' | 'comma' | null;
  date_order: 'dmy' | 'mdy' | null;
  /** `field` is null for a column that is left out. `number` counts from 1. */
  columns: { number: number; title: string; field: string | null; hidden: boolean; examples: string[] }[];
  fields: { key: string; label: string | null; type: string; unique: boolean }[];
  created: number;
  updated: number;
  unchanged: number;
  /** Contacts whose withdrawal of consent stands, though the file says yes. */
  kept_withdrawn?: number;
  /** Values that blank cells would erase. */
  cleared: number;
  refused_rows: number[];
  /** Rows that are hidden or crossed out, and headings merged across the table. Headings are always left out. */
  hidden_rows: number;
  heading_rows: number;
  examples: { created: RowChange[]; updated: RowChange[] };
  issues: Issue[];
  /** False if it stopped at the header or at too many faults, so the counts are short. */
  complete: boolean;
}

/** Whether the issue is about a column that a preview leaves out, and that an import takes if it is told to do so too. */
export function isSpareColumn({ code }: Issue): boolean {
  return code === 'unknown_column' || code === 'repeated_column';
}
