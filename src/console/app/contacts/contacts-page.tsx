import { type ReactNode, useState } from 'react';
import { usePagedQuery } from '../api/queries.js';
import { ExportButton } from '../imports/export-button.js';
import { t } from '../state/language.js';
import { Link } from '../state/router.js';
import { useDebounced } from '../state/use-debounced.js';
import { DialogButton } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { type Bind, useForm } from '../ui/form.js';
import { Chips, Page } from '../ui/layout.js';
import { Empty, Notice } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';
import { CONTACTS, contactName, servicesOf } from './contact.js';
import { ContactDialog } from './contact-dialog.js';
import { ContactPage } from './contact-page.js';
import { ImportContacts } from './import-dialog.js';

type Filter = { search: string; tag: string };

function ContactList({ filter, bind }: { filter: Filter; bind: Bind<Filter> }): ReactNode {
  const [imported, setImported] = useState<string>();
  const wanted = useDebounced(filter);
  const pages = usePagedQuery(CONTACTS, wanted);
  const tags = new Set(pages.data?.page.nodes.flatMap((contact) => contact.tags));
  return (
    <Page
      title={t('Contacts', 'Contactos')}
      about={t(
        'Everyone who has written, or whom you have added.',
        'Todos los que han escrito, o que has añadido.',
      )}
      actions={
        <>
          <DialogButton icon="upload" dialog={<ImportContacts onDone={setImported} />}>
            {t('Import', 'Importar')}
          </DialogButton>
          <ExportButton path="/contacts/export" name={t('contacts', 'contactos')}>
            {t('Export all', 'Exportar todos')}
          </ExportButton>
          <DialogButton look="primary" icon="plus" dialog={<ContactDialog />}>
            {t('New contact', 'Nuevo contacto')}
          </DialogButton>
        </>
      }
    >
      {imported && <Notice tone="good">{imported}</Notice>}
      <div className="filters">
        <TextField
          type="search"
          label={t('Name, phone or email', 'Nombre, teléfono o correo')}
          {...bind('search')}
        />
        <TextField type="search" label={t('Tag', 'Etiqueta')} suggestions={[...tags]} {...bind('tag')} />
      </div>
      <PagedTable
        pages={pages}
        empty={
          <Empty
            icon="group"
            title={
              wanted.search || wanted.tag
                ? t('Nobody matches', 'Nadie coincide')
                : t('No contacts yet', 'Aún no hay contactos')
            }
          />
        }
        columns={[
          [
            t('Name', 'Nombre'),
            (contact) => <Link to={`/contacts/${contact.id}`}>{contactName(contact)}</Link>,
          ],
          [t('Phone', 'Teléfono'), ({ phone }) => phone],
          [t('Email', 'Correo'), ({ email }) => email],
          [t('Writes by', 'Escribe por'), servicesOf],
          [t('Tags', 'Etiquetas'), (contact) => <Chips items={contact.tags} />],
        ]}
      />
    </Page>
  );
}

export function ContactsPage({ route: [id] }: { route: string[] }): ReactNode {
  // The search outlives a visit to one of its results.
  const [filter, bind] = useForm<Filter>({ search: '', tag: '' });
  return id ? <ContactPage key={id} id={id} /> : <ContactList filter={filter} bind={bind} />;
}
