import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { usePagedQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { TextField } from '../ui/fields.js';
import { Empty } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { actionText } from './action-text.js';

const CHANGES = gql(`query AuditEntries($after: String, $search: String) {
  page: auditEntries(after: $after, search: $search) {
    nodes { id createdAt author keyId action subject targetId } pageInfo { hasNextPage endCursor }
  }
}`);

export function Changes(): ReactNode {
  const [search, setSearch] = useState('');
  return (
    <>
      <TextField
        type="search"
        label={t('Search by person or name', 'Buscar por persona o nombre')}
        value={search}
        onChange={setSearch}
      />
      <PagedTable
        pages={usePagedQuery(CHANGES, { search: useDebounced(search) })}
        empty={<Empty icon="edit" title={t('No changes found', 'No se encontraron cambios')} />}
        columns={[
          [
            t('What', 'Qué'),
            ({ action, subject, targetId }) =>
              withNote(
                <strong>{actionText(action)}</strong>,
                subject ?? (targetId && `…${targetId.slice(-8)}`),
              ),
          ],
          [
            t('Who', 'Quién'),
            ({ author, keyId }) => withNote(author, keyId && t('With a key', 'Con una clave')),
          ],
          [t('When', 'Cuándo'), ({ createdAt }) => formatTime(createdAt)],
        ]}
      />
    </>
  );
}
