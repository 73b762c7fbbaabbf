import { type ReactNode, use } from 'react';
import { gql } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { type Login, saveLogin } from '../state/login.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { CloseDialog, Dialog, DialogButton, FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { PagedTable, withNote } from '../ui/table.js';

const TENANTS = gql(`query Tenants($after: String) {
  page: tenants(first: 10, after: $after) { nodes { id name slug } totalCount pageInfo { hasNextPage endCursor } }
}`);
const CREATE = gql(`mutation CreateTenant($name: String!, $slug: String!) {
  createTenant(name: $name, slug: $slug) { tenant { id } }
}`);

function NewTenant(): ReactNode {
  const [values, bind] = useForm({ name: '', slug: '' });
  return (
    <FormDialog title={t('New tenant', 'Nueva organización')} onSubmit={() => mutate(CREATE, values)}>
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextField
        label={t('Short name for addresses', 'Nombre corto para direcciones')}
        placeholder="clinica-sol"
        required
        {...bind('slug')}
      />
    </FormDialog>
  );
}

export function TenantPicker({ login }: { login: Login }): ReactNode {
  const close = use(CloseDialog);
  const pages = usePagedQuery(TENANTS, {});
  const open = (tenant: string): void => {
    if (navigate('/')) saveLogin({ ...login, tenant });
    close();
  };
  return (
    <Dialog title={t('Choose a tenant', 'Elige una organización')}>
      <PagedTable
        pages={pages}
        empty={null}
        columns={[
          [t('Name', 'Nombre'), ({ name, slug }) => withNote(name, slug)],
          ['', ({ slug }) => <Button onClick={() => open(slug)}>{t('Open', 'Abrir')}</Button>],
        ]}
      />
      <div>
        <DialogButton icon="plus" dialog={<NewTenant />}>
          {t('New tenant', 'Nueva organización')}
        </DialogButton>
      </div>
    </Dialog>
  );
}
