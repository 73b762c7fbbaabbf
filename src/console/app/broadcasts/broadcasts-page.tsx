import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, usePagedQuery, useQuery } from '../api/queries.js';
import { formatNumber, formatRecent, t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { Link } from '../state/router.js';
import { DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { NumberField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Chips, Page } from '../ui/layout.js';
import { Empty, Loaded } from '../ui/states.js';
import { PagedTable, Table, withNote } from '../ui/table.js';
import { StatusBadge } from './broadcast.js';
import { BroadcastDialog } from './broadcast-dialog.js';
import { BroadcastPage } from './broadcast-page.js';

const LIST = gql(`query Broadcasts($after: String) {
  page: broadcasts(after: $after) {
    nodes { id name tags status hold { code } startsAt agent { name } } totalCount pageInfo { hasNextPage endCursor }
  }
}`);
const LIMITS = gql(`query BroadcastLimits { broadcastLimits { id: channel name perSecond perDay } }`);
const SET_LIMITS = gql(`mutation SetBroadcastLimits($id: ID!, $perSecond: Int, $perDay: Int) {
  setBroadcastLimits(channel: $id, perSecond: $perSecond, perDay: $perDay) { channel }
}`);
type Limits = ResultOf<typeof LIMITS>['broadcastLimits'][number];

const perSecondName = (): string => t('Messages a second', 'Mensajes por segundo');
const perDayName = (): string => t('People a day, by template', 'Personas al día, por plantilla');

function LimitsDialog({ limits: { id, name, perSecond, perDay } }: { limits: Limits }): ReactNode {
  const [values, bind] = useForm<Record<'perSecond' | 'perDay', number | null>>({ perSecond, perDay });
  return (
    <FormDialog title={name} onSubmit={() => mutate(SET_LIMITS, { id, ...values })}>
      <NumberField
        required
        label={perSecondName()}
        hint={t(
          'Telegram allows about 30 and WhatsApp 80. Leave room for replies.',
          'Telegram permite unos 30 y WhatsApp 80. Deja margen para las respuestas.',
        )}
        {...bind('perSecond')}
      />
      {perDay !== null && (
        <NumberField
          required
          label={perDayName()}
          hint={t(
            "The number's messaging limit, as WhatsApp Manager shows it. A tenth is kept for reminders.",
            'El límite de mensajes del número, según el Administrador de WhatsApp. Se reserva un décimo para los recordatorios.',
          )}
          {...bind('perDay')}
        />
      )}
    </FormDialog>
  );
}

function LimitsCard(): ReactNode {
  return (
    <Card
      title={t('Pace', 'Ritmo')}
      about={t(
        'Broadcasts go by Telegram and the WhatsApp Cloud API, outside the quiet hours. A linked WhatsApp device carries none, since WhatsApp would ban its number.',
        'Las difusiones salen por Telegram y la API de WhatsApp Cloud, fuera de las horas de silencio. Un dispositivo vinculado de WhatsApp no las envía, porque WhatsApp bloquearía su número.',
      )}
    >
      <Loaded query={useQuery(LIMITS, {})}>
        {({ broadcastLimits: rows }) =>
          rows.length > 0 ? (
            <Table
              rows={rows}
              columns={[
                [t('Channel', 'Canal'), ({ name }) => name],
                [perSecondName(), ({ perSecond }) => formatNumber(perSecond)],
                [
                  perDayName(),
                  ({ perDay }) => (perDay === null ? t('No limit', 'Sin límite') : formatNumber(perDay)),
                ],
                ['', (limits) => isAdmin() && <EditButton dialog={<LimitsDialog limits={limits} />} />],
              ]}
            />
          ) : (
            <p className="muted">{t('Neither is connected yet.', 'Aún no hay ninguno conectado.')}</p>
          )
        }
      </Loaded>
    </Card>
  );
}

function BroadcastList(): ReactNode {
  return (
    <Page
      title={t('Broadcasts', 'Difusiones')}
      about={t(
        'Offers and news, for the contacts who have agreed to get them.',
        'Ofertas y novedades, para los contactos que han aceptado recibirlas.',
      )}
      actions={
        isAdmin() && (
          <DialogButton look="primary" icon="plus" dialog={<BroadcastDialog />}>
            {t('New broadcast', 'Nueva difusión')}
          </DialogButton>
        )
      }
    >
      <PagedTable
        pages={usePagedQuery(LIST, {}, { pollMs: 10_000 })}
        empty={<Empty icon="send" title={t('No broadcasts yet', 'Aún no hay difusiones')} />}
        columns={[
          [
            t('Name', 'Nombre'),
            ({ id, name, agent }) => withNote(<Link to={`/broadcasts/${id}`}>{name}</Link>, agent.name),
          ],
          [
            t('To', 'Para'),
            ({ tags }) =>
              tags.length > 0 ? <Chips items={tags} /> : t('All who agreed', 'Todos los que aceptaron'),
          ],
          [t('Status', 'Estado'), ({ status, hold }) => <StatusBadge status={status} hold={hold} />],
          [t('Start', 'Inicio'), ({ startsAt }) => startsAt && formatRecent(startsAt)],
        ]}
      />
      <LimitsCard />
    </Page>
  );
}

export function BroadcastsPage({ route: [id] }: { route: string[] }): ReactNode {
  return id ? <BroadcastPage key={id} id={id} /> : <BroadcastList />;
}
