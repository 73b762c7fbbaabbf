import { type ReactNode, useState } from 'react';
import { gql, mutate } from '../api/client.js';
import { type Connection, usePages } from '../api/use-pages.js';
import { formatTime, t } from '../state/language.js';
import { type Closable, Confirm, FormDialog, Opener } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Copyable, Page } from '../ui/layout.js';
import { Badge, Empty } from '../ui/states.js';
import { PagedTable } from '../ui/table.js';

type Role = 'OPERATOR' | 'ADMIN' | 'RUN';
interface Key {
  id: string;
  name: string;
  role: Role;
  hint: string;
  createdAt: string;
  revokedAt: string | null;
}
interface NewKey {
  apiKey: string;
  key: { name: string };
}

const KEYS = gql<{ page: Connection<Key> }>`query Keys($after: String) {
  page: apiKeys(after: $after) { nodes { id name role hint createdAt revokedAt } totalCount pageInfo { hasNextPage endCursor } }
}`;
const CREATE = gql<{
  createApiKey: NewKey;
}>`mutation CreateKey($name: String!, $role: Role!) { createApiKey(name: $name, role: $role) { apiKey key { name } } }`;
const REVOKE = gql`mutation RevokeKey($id: ID!) { revokeApiKey(key: $id) { id } }`;

function roleNames(): Record<Role, string> {
  return {
    OPERATOR: t('Inbox, bookings and records', 'Bandeja, reservas y registros'),
    ADMIN: t('Everything', 'Todo'),
    RUN: t('Only talking to agents, for a program', 'Solo hablar con agentes, para un programa'),
  };
}

function KeyDialog({ onCreated, onClose }: Closable & { onCreated(key: NewKey): void }): ReactNode {
  const [values, bind] = useForm<{ name: string; role: Role }>({ name: '', role: 'OPERATOR' });
  return (
    <FormDialog
      title={t('New key', 'Nueva clave')}
      verb={t('Create', 'Crear')}
      onClose={onClose}
      onSubmit={async () => onCreated((await mutate(CREATE, values)).createApiKey)}
    >
      <TextField
        label={t('Name', 'Nombre')}
        hint={t('It is shown on their replies and changes.', 'Aparece en sus respuestas y sus cambios.')}
        required
        {...bind('name')}
      />
      <SelectField label={t('Access', 'Acceso')} options={roleNames()} {...bind('role')} />
    </FormDialog>
  );
}

export function TeamPage(): ReactNode {
  const [created, setCreated] = useState<NewKey>();
  return (
    <Page
      title={t('Team', 'Equipo')}
      about={t('Each person signs in with a key of their own.', 'Cada persona entra con su propia clave.')}
      actions={
        <Opener
          look="primary"
          icon="plus"
          dialog={(close) => <KeyDialog onCreated={setCreated} onClose={close} />}
        >
          {t('New key', 'Nueva clave')}
        </Opener>
      }
    >
      {created && (
        <Card
          title={created.key.name}
          about={t('Copy it now: it is not shown again.', 'Cópiala ahora: no se vuelve a mostrar.')}
        >
          <Copyable label={t('Key', 'Clave')} text={created.apiKey} />
        </Card>
      )}
      <PagedTable
        pages={usePages(KEYS)}
        empty={<Empty icon="key" title={t('No keys yet', 'Aún no hay claves')} />}
        columns={[
          [
            t('Name', 'Nombre'),
            ({ name, hint }) => (
              <>
                <strong>{name}</strong>
                <small>…{hint}</small>
              </>
            ),
          ],
          [
            t('Access', 'Acceso'),
            ({ role, revokedAt }) =>
              revokedAt ? <Badge>{t('Revoked', 'Revocada')}</Badge> : roleNames()[role],
          ],
          [t('Created', 'Creada'), ({ createdAt }) => formatTime(createdAt)],
          [
            '',
            ({ id, name, revokedAt }) =>
              !revokedAt && (
                <Confirm
                  verb={t('Revoke', 'Revocar')}
                  question={t(
                    `Whoever uses “${name}” is signed out at once, you too if it is yours.`,
                    `Quien use «${name}» pierde el acceso de inmediato, también tú si es la tuya.`,
                  )}
                  onConfirm={() => mutate(REVOKE, { id })}
                />
              ),
          ],
        ]}
      />
    </Page>
  );
}
