import { type ReactNode, useState } from 'react';
import { refreshLogin } from '../api/client.js';
import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { formatTime, LANGUAGE, t } from '../state/language.js';
import { ConfirmButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Copyable } from '../ui/layout.js';
import { Badge, Empty, Loaded } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';

const PEOPLE = gql(
  `query TeamPeople { members { id name email role isMe } invitations { id email role expiresAt } }`,
);
const INVITE = gql(`mutation InviteMember($email: String!, $role: MemberRole!, $language: MailLanguage) {
  link: inviteMember(email: $email, role: $role, language: $language) { email path expiresAt mailed }
}`);
const RESET = gql(
  `mutation CreateResetLink($id: ID!) { link: createResetLink(member: $id) { email path expiresAt mailed } }`,
);
const SET_ROLE = gql(
  `mutation SetMemberRole($id: ID!, $role: MemberRole!) { setMemberRole(member: $id, role: $role) { id } }`,
);
const REMOVE = gql(`mutation RemoveMember($id: ID!) { removeMember(member: $id) { id } }`);
const REVOKE = gql(`mutation RevokeInvitation($id: ID!) { revokeInvitation(invitation: $id) { id } }`);

type Role = Enum<'MemberRole'>;
type Member = ResultOf<typeof PEOPLE>['members'][number];
type Invitation = ResultOf<typeof PEOPLE>['invitations'][number];
type NewLink = ResultOf<typeof INVITE>['link'];
interface ShowsLink {
  onLink(link: NewLink): void;
}

export function roleNames(): Record<Role, string> {
  return {
    OPERATOR: t('Inbox, bookings and records', 'Bandeja, reservas y registros'),
    ADMIN: t('Everything', 'Todo'),
  };
}

function InviteDialog({ onLink }: ShowsLink): ReactNode {
  const [values, bind] = useForm<{ email: string; role: Role }>({ email: '', role: 'OPERATOR' });
  const language = LANGUAGE.get() === 'es' ? 'ES' : 'EN';
  return (
    <FormDialog
      title={t('Invite someone', 'Invitar a alguien')}
      verb={t('Invite', 'Invitar')}
      onSubmit={async () => onLink((await mutate(INVITE, { ...values, language })).link)}
    >
      <TextField type="email" label={t('Email', 'Correo')} required {...bind('email')} />
      <SelectField label={t('Access', 'Acceso')} options={roleNames()} {...bind('role')} />
    </FormDialog>
  );
}

function RoleDialog({ id, name, role }: Member): ReactNode {
  const [values, bind] = useForm({ id, role });
  return (
    <FormDialog title={name} onSubmit={() => mutate(SET_ROLE, values).then(refreshLogin)}>
      <SelectField label={t('Access', 'Acceso')} options={roleNames()} {...bind('role')} />
    </FormDialog>
  );
}

function MemberButtons({ member, onLink }: ShowsLink & { member: Member }): ReactNode {
  const { id, name } = member;
  return (
    <>
      <EditButton dialog={<RoleDialog {...member} />} />
      <ConfirmButton
        icon="key"
        verb={t('Reset the password', 'Restablecer la contraseña')}
        question={t(
          `You get a link to give to ${name}. Their password works until they use it.`,
          `Recibirás un enlace para ${name}. Su contraseña sirve hasta que lo use.`,
        )}
        onConfirm={async () => onLink((await mutate(RESET, { id })).link)}
      />
      <ConfirmButton
        icon="trash"
        verb={t('Remove', 'Quitar')}
        question={t(
          `${name} is signed out at once, and the invitations that they made stop working. Their replies and changes stay, and so does any key that they made.`,
          `${name} pierde el acceso de inmediato, y sus invitaciones dejan de servir. Se conservan sus respuestas, sus cambios y las claves que haya creado.`,
        )}
        onConfirm={() => mutate(REMOVE, { id })}
      />
    </>
  );
}

function LinkCard({ email, path, expiresAt, mailed }: NewLink): ReactNode {
  const until = formatTime(expiresAt);
  const state = mailed
    ? t('It was sent by mail.', 'Se envió por correo.')
    : t(
        'No mail was sent: copy it now and pass it on.',
        'No se envió ningún correo: cópialo ahora y hazlo llegar.',
      );
  return (
    <Card
      title={email}
      about={`${state} ${t(`It works once, until ${until}`, `Sirve una vez, hasta el ${until}`)}`}
    >
      <Copyable label={t('Link', 'Enlace')} text={location.origin + path} />
    </Card>
  );
}

function RevokeButton({ id, email }: Invitation): ReactNode {
  return (
    <ConfirmButton
      icon="trash"
      verb={t('Revoke', 'Revocar')}
      question={t(`The link for ${email} stops working.`, `El enlace de ${email} deja de servir.`)}
      onConfirm={() => mutate(REVOKE, { id })}
    />
  );
}

export function People(): ReactNode {
  const [link, setLink] = useState<NewLink>();
  const showLink = (made: NewLink): void => {
    setLink(made);
    scrollTo(0, 0);
  };
  return (
    <>
      <div className="heading">
        <p className="grow muted">
          {t('Each person signs in with their own email.', 'Cada persona entra con su propio correo.')}
        </p>
        <DialogButton look="primary" icon="plus" dialog={<InviteDialog onLink={showLink} />}>
          {t('Invite someone', 'Invitar a alguien')}
        </DialogButton>
      </div>
      {link && <LinkCard {...link} />}
      <Loaded query={useQuery(PEOPLE, {}, { pollMs: 10_000 })}>
        {({ members, invitations }) =>
          members.length + invitations.length === 0 ? (
            <Empty icon="key" title={t('Nobody has joined yet', 'Aún no se ha unido nadie')} />
          ) : (
            <Table<Member | Invitation>
              rows={[...members, ...invitations]}
              columns={[
                [
                  t('Name', 'Nombre'),
                  (row) =>
                    withNote(
                      'name' in row ? (
                        <strong>
                          {row.name} {row.isMe && <Badge>{t('You', 'Tú')}</Badge>}
                        </strong>
                      ) : (
                        <Badge tone="warn">{t('Invited', 'Invitación pendiente')}</Badge>
                      ),
                      row.email,
                    ),
                ],
                [t('Access', 'Acceso'), ({ role }) => roleNames()[role]],
                [
                  '',
                  (row) =>
                    'name' in row ? (
                      <MemberButtons member={row} onLink={showLink} />
                    ) : (
                      <RevokeButton {...row} />
                    ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </>
  );
}
