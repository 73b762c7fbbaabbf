import { type ReactNode, useState } from 'react';
import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { mutate, usePagedQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { ConfirmButton, DialogButton, FormDialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Copyable } from '../ui/layout.js';
import { Badge, Empty } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { roleNames as memberRoleNames } from './people.js';

const KEYS = gql(`query Keys($after: String) {
  page: apiKeys(after: $after) { nodes { id name role hint createdAt revokedAt } totalCount pageInfo { hasNextPage endCursor } }
}`);
const CREATE = gql(`mutation CreateKey($name: String!, $role: Role!) {
  createApiKey(name: $name, role: $role) { apiKey key { name } }
}`);
const REVOKE = gql(`mutation RevokeKey($id: ID!) { revokeApiKey(key: $id) { id } }`);

type Role = Enum<'Role'>;
type NewKey = ResultOf<typeof CREATE>['createApiKey'];

function roleNames(): Record<Role, string> {
  return {
    ...memberRoleNames(),
    RUN: t('Only talking to agents, for a program', 'Solo hablar con agentes, para un programa'),
  };
}

function KeyDialog({ onCreated }: { onCreated(key: NewKey): void }): ReactNode {
  const [values, bind] = useForm<{ name: string; role: Role }>({ name: '', role: 'OPERATOR' });
  return (
    <FormDialog
      title={t('New key', 'Nueva clave')}
      verb={t('Create', 'Crear')}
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

export function Keys(): ReactNode {
  const [created, setCreated] = useState<NewKey>();
  return (
    <>
      <div className="heading">
        <p className="grow muted">
          {t(
            'A key lets a program use this tenant.',
            'Una clave permite que un programa use esta organización.',
          )}
        </p>
        <DialogButton look="primary" icon="plus" dialog={<KeyDialog onCreated={setCreated} />}>
          {t('New key', 'Nueva clave')}
        </DialogButton>
      </div>
      {created && (
        <Card
          title={created.key.name}
          about={t('Copy it now: it is not shown again.', 'Cópiala ahora: no se vuelve a mostrar.')}
        >
          <Copyable label={t('Key', 'Clave')} text={created.apiKey} />
        </Card>
      )}
      <PagedTable
        pages={usePagedQuery(KEYS, {})}
        empty={<Empty icon="key" title={t('No keys yet', 'Aún no hay claves')} />}
        columns={[
          [t('Name', 'Nombre'), ({ name, hint }) => withNote(<strong>{name}</strong>, `…${hint}`)],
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
                <ConfirmButton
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
    </>
  );
}
