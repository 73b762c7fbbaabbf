type Column<Row> = [
  type: 'uuid' | 'text' | 'int' | 'bigint' | 'boolean' | 'timestamptz' | 'jsonb',
  (row: Row) => unknown,
];

export interface RowSet<Row> {
  /** A `select` of the rows. Their column `ordinal` counts from 1. */
  select: string;
  values(rows: Row[]): unknown[];
}

/** Sends a batch as one array for each column, which tells the planner how many rows there are. */
export function rowSet<Row>(columns: Record<string, Column<Row>>): RowSet<Row> {
  const definitions = Object.values(columns);
  const arrays = definitions.map(([type], index) => `$${index + 1}::${type}[]`);
  return {
    select: `select * from unnest(${arrays.join(', ')}) with ordinality as given(${Object.keys(columns).join(', ')}, ordinal)`,
    values: (rows) =>
      definitions.map(([type, read]) =>
        asArray(rows.map(type === 'jsonb' ? (row) => JSON.stringify(read(row)) : read)),
      ),
  };
}

/**
 * A JSON list reads as an array to PostgreSQL, but for its brackets and for escapes such as `\n`. The driver is several
 * times slower at writing one, so it gets only the lists that have those.
 */
function asArray(values: unknown[]): string | unknown[] {
  const json = JSON.stringify(values);
  return /\\[^"\\]/.test(json) ? values : `{${json.slice(1, -1)}}`;
}
