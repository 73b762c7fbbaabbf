import { type ReactNode, use, useState } from 'react';
import { refreshLoginQuietly } from '../api/client.js';
import { gql } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { t } from '../state/language.js';
import { chooseTenant, type Login } from '../state/login.js';
import { navigate } from '../state/router.js';
import { Button } from '../ui/button.js';
import { CloseDialog, Dialog, DialogButton, FormDialog } from '../ui/dialog.js';
import { TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { type Column, PagedTable, Table, withNote } from '../ui/table.js';

const TENANTS = gql(`query Tenants($after: String) {
  page: tenants(first: 10, after: $after) { nodes { id name slug } totalCount pageInfo { hasNextPage endCursor } }
}`);
const CREATE = gql(`mutation CreateTenant($name: String!, $slug: String!) {
  createTenant(name: $name, slug: $slug) { tenant { id } }
}`);

function NewTenant({ onCopy }: { onCopy(created: Choice): void }): ReactNode {
  const [values, bind] = useForm({ name: '', slug: '' });
  const [copies, setCopies] = useState(false);
  const create = async (): Promise<void> => {
    await mutate(CREATE, values);
    if (copies) onCopy(values);
  };
  return (
    <FormDialog title={t('New tenant', 'Nueva organización')} onSubmit={create}>
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextField
        label={t('Short name for addresses', 'Nombre corto para direcciones')}
        placeholder="clinica-sol"
        required
        {...bind('slug')}
      />
      <Toggle
        label={t("Start from another tenant's set-up", 'Partir de la configuración de otra organización')}
        value={copies}
        onChange={setCopies}
      />
    </FormDialog>
  );
}

type Choice = Login['tenants'][number];

function EveryTenant({
  columns,
  onCopy,
}: {
  columns: Column<Choice>[];
  onCopy(created: Choice): void;
}): ReactNode {
  return (
    <>
      <PagedTable<Choice> pages={usePagedQuery(TENANTS, {})} empty={null} columns={columns} />
      <div>
        <DialogButton icon="plus" dialog={<NewTenant onCopy={onCopy} />}>
          {t('New tenant', 'Nueva organización')}
        </DialogButton>
      </div>
    </>
  );
}

export function TenantPicker({ login }: { login: Login }): ReactNode {
  const close = use(CloseDialog);
  const open = ({ slug, role = login.role }: Choice, path = '/'): void => {
    if (navigate(path)) {
      chooseTenant(slug, role);
      refreshLoginQuietly();
    }
    close();
  };
  const columns: Column<Choice>[] = [
    [t('Name', 'Nombre'), ({ name, slug }) => withNote(name, slug)],
    ['', (choice) => <Button onClick={() => open(choice)}>{t('Open', 'Abrir')}</Button>],
  ];
  return (
    <Dialog title={t('Choose a tenant', 'Elige una organización')}>
      {login.role === 'root' ? (
        <EveryTenant columns={columns} onCopy={(created) => open(created, '/settings/copy')} />
      ) : (
        <Table rows={login.tenants} columns={columns} />
      )}
    </Dialog>
  );
}
