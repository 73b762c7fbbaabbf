import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { hoursText, WEEKDAYS, weekdayNames } from '../bookings/resource.js';
import { DEFAULT_WEEK, WeeklyHoursField } from '../bookings/resource-dialogs.js';
import { BROWSER_ZONE } from '../state/dates.js';
import { t } from '../state/language.js';
import { isAdmin } from '../state/login.js';
import { DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { TextArea, TextField, ZoneField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { Loaded } from '../ui/states.js';
import { AlertSettings } from './alerts.js';

export const SAVED_REPLIES = gql(`query SavedReplies { savedReplies { id name text } }`);
const SAVE = gql(
  `mutation SaveReply($id: ID, $name: String!, $text: String!) { saveReply(savedReply: $id, name: $name, text: $text) { id } }`,
);
const DELETE = gql(`mutation DeleteSavedReply($id: ID!) { deleteSavedReply(savedReply: $id) }`);
const HOURS = gql(`query TeamHours { teamHours { timezone hours { weekday from to } } }`);
const SET_HOURS = gql(`mutation SetTeamHours($timezone: String!, $hours: [WeeklyHoursInput!]!) {
  setTeamHours(timezone: $timezone, hours: $hours) { timezone }
}`);

function ReplyDialog({ reply }: { reply?: { id: string; name: string; text: string } }): ReactNode {
  const [values, bind] = useForm({ name: reply?.name ?? '', text: reply?.text ?? '' });
  return (
    <FormDialog
      title={t('Saved reply', 'Respuesta guardada')}
      onSubmit={() => mutate(SAVE, { id: reply?.id, ...values })}
    >
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <TextArea
        label={t('Text', 'Texto')}
        hint={t("{{name}} becomes the customer's name.", '{{name}} se cambia por el nombre del cliente.')}
        required
        {...bind('text')}
      />
    </FormDialog>
  );
}

function HoursDialog({ team }: { team: ResultOf<typeof HOURS>['teamHours'] }): ReactNode {
  const [values, bind] = useForm(team ?? { timezone: BROWSER_ZONE, hours: DEFAULT_WEEK });
  return (
    <FormDialog
      wide
      title={t("The team's hours", 'Horario del equipo')}
      onSubmit={() => mutate(SET_HOURS, values)}
    >
      <ZoneField {...bind('timezone')} />
      <WeeklyHoursField {...bind('hours')} />
      <small>
        {t(
          'With no hours, someone is taken to answer at all times.',
          'Sin horario, se entiende que alguien responde a todas horas.',
        )}
      </small>
    </FormDialog>
  );
}

/** The saved replies, the team's hours, and this browser's alerts. */
export function InboxSettings(): ReactNode {
  const [replies, hours] = [useQuery(SAVED_REPLIES, {}), useQuery(HOURS, {})];
  return (
    <>
      <AlertSettings />
      <Card
        title={t('Saved replies', 'Respuestas guardadas')}
        about={t(
          'The whole team has them. Type / in a reply to find one.',
          'Son de todo el equipo. Escribe / en una respuesta para buscar una.',
        )}
        actions={
          <DialogButton icon="plus" dialog={<ReplyDialog />}>
            {t('New saved reply', 'Nueva respuesta')}
          </DialogButton>
        }
      >
        <Loaded query={replies}>
          {({ savedReplies }) =>
            savedReplies.map((reply) => (
              <div key={reply.id} className="item">
                <div className="grow">
                  <strong>{reply.name}</strong>
                  <p className="brief">{reply.text}</p>
                </div>
                <EditButton dialog={<ReplyDialog reply={reply} />} />
                <DeleteButton name={reply.name} onConfirm={() => mutate(DELETE, { id: reply.id })} />
              </div>
            ))
          }
        </Loaded>
      </Card>
      <Loaded query={hours}>
        {({ teamHours: team }) => (
          <Card
            title={t("The team's hours", 'Horario del equipo')}
            about={t(
              'Outside them, and when the whole business is closed, whoever asks for a person is told when someone will answer. They wait in the inbox, and the agent goes on helping.',
              'Fuera de él, y cuando cierra todo el negocio, a quien pide una persona se le dice cuándo le responderán. Espera en la bandeja, y el agente sigue ayudando.',
            )}
            actions={
              isAdmin() && (
                <DialogButton dialog={<HoursDialog team={team} />}>
                  {t('Set the hours', 'Definir el horario')}
                </DialogButton>
              )
            }
          >
            <div>
              {WEEKDAYS.map((day) => {
                const open = team?.hours.filter(({ weekday }) => weekday === day) ?? [];
                return open.length > 0 && <p key={day}>{`${weekdayNames()[day]}: ${hoursText(open)}`}</p>;
              })}
              <small>{team?.timezone ?? t('No hours are set.', 'No hay horario definido.')}</small>
            </div>
          </Card>
        )}
      </Loaded>
    </>
  );
}
