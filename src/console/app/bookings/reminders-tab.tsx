import type { ReactNode } from 'react';
import { gql, type ResultOf, type VariablesOf } from '../api/graphql.js';
import { mutate, useQuery } from '../api/queries.js';
import { formatNumber, LANGUAGE, t } from '../state/language.js';
import { EditButton, FormDialog } from '../ui/dialog.js';
import { NumberField, SelectField, TextArea, TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { FieldGroup } from '../ui/form-issues.js';
import { Card, mapByIndex } from '../ui/layout.js';
import { RowsField } from '../ui/list-fields.js';
import { Loaded } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { hoursText } from './resource.js';

const SETTINGS = gql(`query ReminderSettings {
  resources(first: 100) { nodes { id name reminderMinutes extraReminderMinutes } }
  diarySettings {
    cutoffMinutes offerMinutes currency quietHours { from to }
    wordings { kind language text template { name language parameters } }
  }
}`);
const UPDATE = gql(
  `mutation UpdateDiarySettings($input: DiarySettingsPatch!) { updateDiarySettings(input: $input) { currency } }`,
);
const REMIND = gql(
  `mutation SetReminders($id: ID!, $input: ResourcePatch!) { updateResource(resource: $id, input: $input) { id } }`,
);
type Settings = ResultOf<typeof SETTINGS>['diarySettings'];
type Reminded = ResultOf<typeof SETTINGS>['resources']['nodes'][number];

const save = (input: VariablesOf<typeof UPDATE>['input']): Promise<unknown> => mutate(UPDATE, { input });
const inHours = (minutes: number): number => Math.round((minutes / 60) * 100) / 100;
const leadText = (minutes: number): string =>
  t(`${formatNumber(inHours(minutes))} h before`, `${formatNumber(inHours(minutes))} h antes`);
const leadsOf = ({ reminderMinutes, extraReminderMinutes }: Reminded): number[] =>
  reminderMinutes === null ? [] : [reminderMinutes, ...extraReminderMinutes];

function kindNames(): Record<Settings['wordings'][number]['kind'], string> {
  return {
    REMINDER: t('Reminder', 'Recordatorio'),
    OFFER: t('Offer of a freed time', 'Oferta de una hora libre'),
    MOVED: t('Notice of a move', 'Aviso de un cambio'),
    CANCELLED: t('Notice of a cancellation', 'Aviso de una anulación'),
  };
}

function RemindersDialog({ resource, all }: { resource: Reminded; all: Reminded[] }): ReactNode {
  const [first = null, second = null, third = null] = leadsOf(resource).map(inHours);
  const [{ everyone, ...leads }, bind] = useForm({ first, second, third, everyone: false });
  const submit = async (): Promise<void> => {
    const [reminderMinutes = null, ...extraReminderMinutes] = Object.values(leads).flatMap((hours) =>
      hours === null ? [] : Math.round(hours * 60),
    );
    for (const { id } of everyone ? all : [resource])
      await mutate(REMIND, { id, input: { reminderMinutes, extraReminderMinutes } });
  };
  return (
    <FormDialog title={resource.name} onSubmit={submit}>
      <p>
        {t(
          'How many hours before a booking, up to 720. Leave all blank for no reminders.',
          'Cuántas horas antes de la reserva, hasta 720. Deja todo vacío para no enviar recordatorios.',
        )}
      </p>
      <div className="columns">
        <NumberField label={t('Reminder', 'Recordatorio')} {...bind('first')} path="reminderMinutes" />
        <NumberField label={t('A second', 'Un segundo')} {...bind('second')} path="extraReminderMinutes[0]" />
        <NumberField label={t('A third', 'Un tercero')} {...bind('third')} path="extraReminderMinutes[1]" />
      </div>
      {all.length > 1 && (
        <Toggle label={t('The same for everyone', 'Lo mismo para todos')} {...bind('everyone')} />
      )}
    </FormDialog>
  );
}

function RulesDialog({
  settings: { cutoffMinutes, offerMinutes, currency, quietHours },
}: {
  settings: Settings;
}): ReactNode {
  const [{ from, to, ...values }, bind] = useForm({
    cutoffMinutes,
    offerMinutes,
    currency,
    from: '',
    to: '',
    ...quietHours,
  });
  return (
    <FormDialog
      title={t('Rules of the diary', 'Normas de la agenda')}
      onSubmit={() =>
        save({
          ...values,
          currency: values.currency?.toUpperCase() || null,
          quietHours: from || to ? { from, to } : null,
        })
      }
    >
      <NumberField
        label={t('Cut-off (minutes before)', 'Plazo para cambios (minutos antes)')}
        hint={t(
          'Later than this, only the team can move or cancel a booking.',
          'Pasado este plazo, solo el equipo puede mover o anular una reserva.',
        )}
        required
        {...bind('cutoffMinutes')}
      />
      <FieldGroup path="quietHours" label={t('Quiet hours', 'Horas de silencio')}>
        <div className="columns place">
          <TextField
            type="time"
            label={t('Quiet from', 'Silencio desde')}
            required={Boolean(to)}
            {...bind('from')}
          />
          <TextField
            type="time"
            label={t('Quiet until', 'Silencio hasta')}
            required={Boolean(from)}
            {...bind('to')}
          />
        </div>
      </FieldGroup>
      <NumberField
        label={t('Hold a freed time for (minutes)', 'Apartar una hora liberada (minutos)')}
        hint={t(
          'For each who waits. Leave it blank for no waiting list.',
          'Para cada persona que espera. Déjalo vacío para no llevar lista de espera.',
        )}
        {...bind('offerMinutes')}
      />
      <TextField
        label={t('Currency', 'Moneda')}
        placeholder="MXN"
        suggestions={Intl.supportedValuesOf('currency')}
        {...bind('currency')}
      />
    </FormDialog>
  );
}

function WordingsDialog({ settings }: { settings: Settings }): ReactNode {
  const rowOf = ({ template, ...wording }: Settings['wordings'][number]) => ({
    ...wording,
    template: template?.name ?? '',
    templateLanguage: template?.language ?? '',
    parameters: template?.parameters,
  });
  const [{ wordings }, bind] = useForm({ wordings: settings.wordings.map(rowOf) });
  const input = wordings.map(({ kind, language, text, template, templateLanguage, parameters }) => ({
    kind,
    language,
    text: text || null,
    template: template ? { name: template, language: templateLanguage, parameters } : null,
  }));
  return (
    <FormDialog
      wide
      title={t('Your own words', 'Tus propias palabras')}
      onSubmit={() => save({ wordings: input })}
    >
      <RowsField
        label={`${t('A text can hold', 'Un texto admite')} {{name}}, {{service}}, {{date}}, {{time}}, {{resource}}`}
        add={t('Add a message', 'Añadir un mensaje')}
        blank={rowOf({
          kind: 'REMINDER',
          language: LANGUAGE.get() === 'es' ? 'ES' : 'EN',
          text: '',
          template: null,
        })}
        {...bind('wordings')}
      >
        {(row, { template }) => (
          <>
            <SelectField label={t('Message', 'Mensaje')} options={kindNames()} {...row('kind')} />
            <SelectField
              label={t('Language', 'Idioma')}
              options={{ ES: 'Español', EN: 'English' }}
              {...row('language')}
            />
            <TextField
              label={t('WhatsApp template', 'Plantilla de WhatsApp')}
              hint={t('Only for the Cloud API.', 'Solo para la Cloud API.')}
              {...row('template')}
            />
            {template && (
              <TextField
                label={t('Its language', 'Su idioma')}
                placeholder="es_MX"
                required
                {...row('templateLanguage')}
              />
            )}
            <div className="full">
              <TextArea label={t('Text', 'Texto')} {...row('text')} />
            </div>
          </>
        )}
      </RowsField>
    </FormDialog>
  );
}

export function RemindersTab(): ReactNode {
  const none = t('None', 'No hay');
  return (
    <Loaded query={useQuery(SETTINGS, {})}>
      {({ resources: { nodes }, diarySettings: settings }) => (
        <>
          <Table
            rows={nodes}
            columns={[
              [t('With', 'Con'), ({ name }) => name],
              [
                t('Reminders', 'Recordatorios'),
                (resource) => leadsOf(resource).map(leadText).join(', ') || none,
              ],
              ['', (resource) => <EditButton dialog={<RemindersDialog resource={resource} all={nodes} />} />],
            ]}
          />
          <div className="cards">
            <Card
              title={t('Rules of the diary', 'Normas de la agenda')}
              actions={<EditButton dialog={<RulesDialog settings={settings} />} />}
            >
              <div>
                {[
                  [
                    t('Cut-off for changes', 'Plazo para cambios'),
                    settings.cutoffMinutes > 0 && leadText(settings.cutoffMinutes),
                  ],
                  [
                    t('Quiet hours', 'Horas de silencio'),
                    settings.quietHours && hoursText([settings.quietHours]),
                  ],
                  [
                    t('Hold for the waiting list', 'Apartado para la lista de espera'),
                    settings.offerMinutes && `${settings.offerMinutes} min`,
                  ],
                  [t('Currency', 'Moneda'), settings.currency],
                ].map(([name, value]) => (
                  <p key={String(name)} className="row spread">
                    <span className="muted">{name}</span>
                    {value || none}
                  </p>
                ))}
              </div>
            </Card>
            <Card
              title={t('Your own words', 'Tus propias palabras')}
              about={t(
                'In place of Turno’s, in reminders, offers and notices.',
                'En lugar de las de Turno, en recordatorios, ofertas y avisos.',
              )}
              actions={<EditButton dialog={<WordingsDialog settings={settings} />} />}
            >
              {mapByIndex(settings.wordings, ({ kind, language, text, template }) => (
                <p>
                  {withNote(
                    `${kindNames()[kind]} (${language})`,
                    [text, template?.name].filter(Boolean).join(' · '),
                  )}
                </p>
              ))}
            </Card>
          </div>
        </>
      )}
    </Loaded>
  );
}
