import { type ReactNode, useState } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { useDebounced } from '../state/use-debounced.js';
import { Button } from '../ui/button.js';
import { Dialog, FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { Notice } from '../ui/states.js';
import { PagedList, Table, withNote } from '../ui/table.js';
import { CONTACTS, type Contact, contactLine, contactName } from './contact.js';

const MERGE = gql(
  `mutation MergeContacts($keep: ID!, $merge: ID!) { mergeContacts(keep: $keep, merge: $merge) { id } }`,
);

function Picker({ keep, onPick }: { keep: Contact; onPick(other: Contact): void }): ReactNode {
  const [search, setSearch] = useState(keep.name ?? '');
  const pages = usePagedQuery(CONTACTS, { search: useDebounced(search), first: 6 });
  const none = <p className="muted">{t('No other contact matches.', 'Ningún otro contacto coincide.')}</p>;
  return (
    <Dialog title={t('Merge with a duplicate', 'Unir con un duplicado')}>
      <TextField
        type="search"
        label={t('Find the duplicate', 'Buscar el duplicado')}
        value={search}
        onChange={setSearch}
      />
      <PagedList pages={pages} empty={none}>
        {(rows) =>
          rows.every(({ id }) => id === keep.id) ? (
            none
          ) : (
            <Table
              rows={rows.filter(({ id }) => id !== keep.id)}
              columns={[
                [t('Name', 'Nombre'), (other) => withNote(contactName(other), contactLine(other))],
                [t('Since', 'Desde'), ({ createdAt }) => formatTime(createdAt, { dateStyle: 'medium' })],
                ['', (other) => <Button onClick={() => onPick(other)}>{t('Choose', 'Elegir')}</Button>],
              ]}
            />
          )
        }
      </PagedList>
    </Dialog>
  );
}

export function MergeDialog({ keep }: { keep: Contact }): ReactNode {
  const [other, setOther] = useState<Contact>();
  if (!other) return <Picker keep={keep} onPick={setOther} />;
  return (
    <FormDialog
      title={t('Merge with a duplicate', 'Unir con un duplicado')}
      verb={t('Merge', 'Unir')}
      danger
      onSubmit={() => mutate(MERGE, { keep: keep.id, merge: other.id })}
    >
      <p>{withNote(<b>{`${t('Stays', 'Se queda')}: ${contactName(keep)}`}</b>, contactLine(keep))}</p>
      <p>{withNote(<b>{`${t('Goes', 'Desaparece')}: ${contactName(other)}`}</b>, contactLine(other))}</p>
      <Notice tone="warn">
        {t(
          'Chats, bookings, records, phones and tags move to the one who stays. From either chat, the customer will reach the bookings and records of both. It cannot be undone.',
          'Los chats, reservas, registros, teléfonos y etiquetas pasan al que se queda. Desde cualquiera de los chats, el cliente verá las reservas y registros de ambos. No se puede deshacer.',
        )}
      </Notice>
    </FormDialog>
  );
}
