import type { RowChange, ShownValue } from '../../sdk/import-preview.js';
import { cutText } from '../../sdk/storable.js';
import type { ImportResult } from './options.js';

const EXAMPLES = 20;
const SHOWN_LENGTH = 200;

type Values = Record<string, ShownValue | undefined>;

/** A value cut to the length at which a preview shows it. */
export function shown<Value extends ShownValue>(value: Value): Value | string {
  return typeof value === 'string' && value.length > SHOWN_LENGTH
    ? `${cutText(value, SHOWN_LENGTH)}…`
    : value;
}

/** What an import does with each row. A row can still be refused after it was noted here. */
export class Outcome {
  /** Contacts whom the file says have agreed to broadcasts, and who have withdrawn. */
  keptWithdrawn = 0;
  private readonly rows: { row: number; action: 'created' | 'updated' | 'unchanged'; cleared: number }[] = [];
  private readonly changes = { created: Array.of<RowChange>(), updated: Array.of<RowChange>() };

  unchanged(row: number): void {
    this.rows.push({ row, action: 'unchanged', cleared: 0 });
  }

  /** `before` is null for a row that is added. */
  written(row: number, name: string, before: Values | null, after: Values): void {
    const action = before ? 'updated' : 'created';
    const cleared = Object.keys(before ?? {}).filter((key) => before?.[key] != null && after[key] == null);
    this.rows.push({ row, action, cleared: cleared.length });
    if (this.changes[action].length >= EXAMPLES) return;
    const values = Object.keys({ ...after, ...before })
      .filter((field) => (before?.[field] ?? null) !== (after[field] ?? null))
      .map((field) => ({
        field,
        before: shown(before?.[field] ?? null),
        after: shown(after[field] ?? null),
      }));
    this.changes[action].push({ row, name: shown(name), values });
  }

  counts(refused = new Set<number>()): ImportResult & { cleared: number } {
    const counts = { created: 0, updated: 0, unchanged: 0, cleared: 0 };
    for (const { row, action, cleared } of this.rows) {
      if (refused.has(row)) continue;
      counts[action] += 1;
      counts.cleared += cleared;
    }
    return this.keptWithdrawn > 0 ? { ...counts, kept_withdrawn: this.keptWithdrawn } : counts;
  }

  /** The first rows that are added, and the first that are changed. */
  examples(refused: Set<number>): Record<'created' | 'updated', RowChange[]> {
    const sound = (changes: RowChange[]): RowChange[] => changes.filter(({ row }) => !refused.has(row));
    return { created: sound(this.changes.created), updated: sound(this.changes.updated) };
  }
}
