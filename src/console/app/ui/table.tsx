import type { ReactNode } from 'react';
import type { Pages } from '../api/queries.js';
import { formatNumber, t } from '../state/language.js';
import { Button } from './button.js';
import { mapByIndex } from './layout.js';
import { Loaded } from './states.js';

/** `header` takes the title's place above the column, as a control for it. */
export type Column<Row> = [title: string, cell: (row: Row) => ReactNode, header?: ReactNode];

/** A table of rows. A column with an empty title holds each row's buttons. */
export function Table<Row>({ rows, columns }: { rows: Row[]; columns: Column<Row>[] }): ReactNode {
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {mapByIndex(columns, ([title, , header]) => (
              <th>
                {header || title || <span className="visually-hidden">{t('Actions', 'Acciones')}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={keyOf(row) ?? index}>
              {mapByIndex(columns, ([title, cell]) => (
                <td data-title={title || undefined} className={title ? undefined : 'actions'}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A cell's content with a small line under it. */
export function withNote(content: ReactNode, note: ReactNode): ReactNode {
  return (
    <>
      {content}
      <small>{note}</small>
    </>
  );
}

/** A row's id as its React key, so that an open dialog stays with its row when the list changes. */
function keyOf(row: unknown): string | undefined {
  return row instanceof Object && 'id' in row ? String(row.id) : undefined;
}

function Pager<Row>({ pages }: { pages: Pages<Row> }): ReactNode {
  if (!pages.previous && !pages.next) return null;
  const count = pages.data?.page.totalCount;
  const total = count && formatNumber(count);
  return (
    <div className="row pager">
      <span className="muted grow">
        {t('Page', 'Página')} {pages.number}
        {total ? t(` · ${total} in all`, ` · ${total} en total`) : null}
      </span>
      <Button
        icon="left"
        label={t('Previous page', 'Página anterior')}
        disabled={!pages.previous}
        onClick={pages.previous}
      />
      <Button
        icon="right"
        label={t('Next page', 'Página siguiente')}
        disabled={!pages.next}
        onClick={pages.next}
      />
    </div>
  );
}

interface PagedProps<Row> {
  pages: Pages<Row>;
  empty: ReactNode;
}

/** The rows of the current page, or `empty` if it has none, above the buttons that turn the page. */
export function PagedList<Row>({
  pages,
  empty,
  children,
}: PagedProps<Row> & { children(rows: Row[]): ReactNode }): ReactNode {
  return (
    <>
      <Loaded query={pages}>{({ page }) => (page.nodes.length > 0 ? children(page.nodes) : empty)}</Loaded>
      <Pager pages={pages} />
    </>
  );
}

export function PagedTable<Row>({
  columns,
  ...list
}: PagedProps<Row> & { columns: Column<Row>[] }): ReactNode {
  return <PagedList {...list}>{(rows) => <Table rows={rows} columns={columns} />}</PagedList>;
}
