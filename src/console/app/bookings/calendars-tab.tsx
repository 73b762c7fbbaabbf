import type { ReactNode } from 'react';
import { type Enum, gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction, useQuery } from '../api/queries.js';
import { formatRecent, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Button } from '../ui/button.js';
import { ConfirmButton, Dialog, DialogButton, FormDialog } from '../ui/dialog.js';
import { FileField, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Copyable } from '../ui/layout.js';
import { Badge, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { problemText } from '../words/index.js';
import type { Diary } from './use-diary.js';

const CALENDARS = gql(
  `query Calendars { calendars { id resourceId kind name readAt problem { code params message } } }`,
);
const CONNECT = gql(
  `mutation ConnectCalendar($resource: ID!, $input: CalendarInput!) { connectCalendar(resource: $resource, input: $input) { id } }`,
);
const SYNC = gql(`mutation SyncCalendar($id: ID!) { syncCalendar(calendar: $id) { id } }`);
const DISCONNECT = gql(`mutation DisconnectCalendar($id: ID!) { disconnectCalendar(calendar: $id) { id } }`);
const FEED = gql(`query Feed($resource: ID!) { resource(resource: $resource) { feedUrl } }`);
const REVOKE = gql(`mutation RevokeFeed($resource: ID!) { revokeFeed(resource: $resource) { id } }`);

function kindNames(): Record<Enum<'CalendarKind'>, string> {
  return {
    ICS: t('A published address (Outlook, any .ics)', 'Una dirección publicada (Outlook, cualquier .ics)'),
    CALDAV: 'CalDAV (iCloud, Nextcloud)',
    GOOGLE: 'Google Calendar',
  };
}

function ConnectDialog({ resource }: { resource: string }): ReactNode {
  const [{ kind, url, username, password, calendarId, key }, bind] = useForm<
    Record<'url' | 'username' | 'password' | 'calendarId', string> & {
      kind: Enum<'CalendarKind'>;
      key?: File;
    }
  >({ kind: 'ICS', url: '', username: '', password: '', calendarId: '' });
  const connect = async (): Promise<unknown> => {
    const address = { url: url.trim(), username: username || undefined, password: password || undefined };
    const reach = kind === 'GOOGLE' ? { serviceAccount: await key?.text() } : address;
    return mutate(CONNECT, {
      resource,
      input: { kind, ...reach, calendarId: (kind !== 'ICS' && calendarId.trim()) || undefined },
    });
  };
  const hint = {
    ICS: t(
      'Its events block times. It does not get the bookings.',
      'Sus eventos ocupan horas. No recibe las reservas.',
    ),
    CALDAV: t(
      'Its events block times, and it gets the bookings. iCloud needs an app-specific password.',
      'Sus eventos ocupan horas, y recibe las reservas. iCloud pide una contraseña de app.',
    ),
    GOOGLE: t(
      'In Google Cloud, enable the Calendar API and download a service account’s JSON key. Share the calendar with that account’s email, and let it change events.',
      'En Google Cloud, activa la API de Calendar y descarga la clave JSON de una cuenta de servicio. Comparte el calendario con el correo de esa cuenta, con permiso para cambiar eventos.',
    ),
  }[kind];
  return (
    <FormDialog
      title={t('Connect a calendar', 'Conectar un calendario')}
      verb={t('Connect', 'Conectar')}
      onSubmit={connect}
    >
      <SelectField label={t('Kind', 'Tipo')} hint={hint} options={kindNames()} {...bind('kind')} />
      {kind === 'GOOGLE' ? (
        <FileField
          label={t('JSON key', 'Clave JSON')}
          accept=".json"
          required
          path="serviceAccount"
          onChange={bind('key').onChange}
        />
      ) : (
        <>
          <TextField label={t('Address', 'Dirección')} required {...bind('url')} />
          <div className="columns">
            <TextField label={t('User name', 'Usuario')} required={kind === 'CALDAV'} {...bind('username')} />
            <TextField
              type="password"
              label={t('Password', 'Contraseña')}
              required={kind === 'CALDAV'}
              {...bind('password')}
            />
          </div>
        </>
      )}
      {kind === 'CALDAV' && (
        <TextField
          label={t('Its name, if there are several', 'Su nombre, si hay varios')}
          {...bind('calendarId')}
        />
      )}
      {kind === 'GOOGLE' && (
        <TextField
          label={t('Calendar ID', 'ID del calendario')}
          hint={t(
            'For a person’s main calendar, their email.',
            'Para el calendario principal de una persona, su correo.',
          )}
          required
          {...bind('calendarId')}
        />
      )}
    </FormDialog>
  );
}

function FeedDialog({ resource }: { resource: string }): ReactNode {
  return (
    <Dialog title={t('See the bookings in another calendar', 'Ver las reservas en otro calendario')}>
      <p>
        {t(
          'Subscribe to this address in Google Calendar, Outlook or a phone. Anyone who has it can read the customers’ names and services.',
          'Suscríbete a esta dirección en Google Calendar, Outlook o el teléfono. Quien la tenga puede leer los nombres y servicios de los clientes.',
        )}
      </p>
      <Loaded query={useQuery(FEED, { resource })}>
        {(data) => <Copyable label={t('Address', 'Dirección')} text={data.resource?.feedUrl ?? ''} />}
      </Loaded>
      <div>
        <ConfirmButton
          verb={t('Replace the address', 'Cambiar la dirección')}
          question={t(
            'This address stops working at once, for all who subscribed to it.',
            'Esta dirección dejará de funcionar ahora, para todos los que se suscribieron.',
          )}
          onConfirm={() => mutate(REVOKE, { resource })}
        />
      </div>
    </Dialog>
  );
}

function Connected({
  calendar: { id, name, kind, problem, readAt },
}: {
  calendar: ResultOf<typeof CALENDARS>['calendars'][number];
}): ReactNode {
  const action = useAction();
  return (
    <div className="item">
      <div className="grow stack tight">
        <p>
          {name}{' '}
          <Badge tone={problem ? 'bad' : 'good'}>
            {problem ? t('Failing', 'Falla') : t('Connected', 'Conectado')}
          </Badge>
          <small>
            {kindNames()[kind]} · {t('Last read', 'Última lectura')}: {formatRecent(readAt)}
          </small>
        </p>
        {problem && (
          <Notice tone="warn">
            {t(
              'Its last busy times stand until it can be read again.',
              'Sus últimas horas ocupadas se mantienen hasta que se pueda leer.',
            )}{' '}
            {problemText(problem)}
          </Notice>
        )}
        <ErrorNotice error={action.error} />
      </div>
      <Button
        icon="undo"
        label={t('Read it now', 'Leerlo ahora')}
        busy={action.isPending}
        onClick={() => action.mutate(() => mutate(SYNC, { id }))}
      />
      {isAdmin() && (
        <ConfirmButton
          icon="trash"
          verb={t('Disconnect', 'Desconectar')}
          question={t(
            `Disconnect “${name}”? Its busy times become free to book. The events that Turno wrote in it stay there.`,
            `¿Desconectar «${name}»? Sus horas ocupadas quedarán libres. Los eventos que Turno escribió en él se quedan allí.`,
          )}
          onConfirm={() => mutate(DISCONNECT, { id })}
        />
      )}
    </div>
  );
}

export function CalendarsTab({ diary }: { diary: Diary }): ReactNode {
  return (
    <Loaded query={useQuery(CALENDARS, {}, { pollMs: 30_000 })}>
      {({ calendars }) => (
        <div className="cards">
          {diary.resources.map(({ id, name }) => {
            const own = calendars.filter(({ resourceId }) => resourceId === id);
            return (
              <Card
                key={id}
                title={name}
                about={
                  own.length === 0 &&
                  t('No outside calendar blocks its times.', 'Ningún calendario externo ocupa sus horas.')
                }
              >
                {own.map((calendar) => (
                  <Connected key={calendar.id} calendar={calendar} />
                ))}
                {isAdmin() && (
                  <div className="row last">
                    <DialogButton icon="plug" dialog={<ConnectDialog resource={id} />}>
                      {t('Connect a calendar', 'Conectar un calendario')}
                    </DialogButton>
                    <DialogButton icon="globe" dialog={<FeedDialog resource={id} />}>
                      {t('Subscribe', 'Suscribirse')}
                    </DialogButton>
                  </div>
                )}
              </Card>
            );
          })}
        </div>
      )}
    </Loaded>
  );
}
