import type { ReactNode } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction, useAllPages, useQuery } from '../api/queries.js';
import { LANGUAGE, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { LanguageField, SelectField, TextField } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Copyable, Page } from '../ui/layout.js';
import { ChoicesField } from '../ui/list-fields.js';
import { Empty, ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { Table, withNote } from '../ui/table.js';
import { alertNames } from '../webhooks/event-names.js';
import { problemText } from '../words/index.js';

const RECIPIENTS = gql(
  `query AlertRecipients { alertRecipients { id name email link events problem { code params message } } }`,
);
const BOTS = gql(`query AlertBots($after: String) {
  page: channels(first: 100, after: $after) { nodes { id name kind state } pageInfo { hasNextPage endCursor } }
}`);
const ADD = gql(
  `mutation AddRecipient($input: AlertRecipientInput!) { addAlertRecipient(input: $input) { id } }`,
);
const UPDATE = gql(
  `mutation UpdateRecipient($id: ID!, $events: [String!]!) { updateAlertRecipient(recipient: $id, events: $events) { id } }`,
);
const TEST = gql(`mutation TestAlert($id: ID!) { testAlert(recipient: $id) { name error } }`);
const REMOVE = gql(`mutation RemoveRecipient($id: ID!) { removeAlertRecipient(recipient: $id) { id } }`);

type Recipient = ResultOf<typeof RECIPIENTS>['alertRecipients'][number];

function AddDialog(): ReactNode {
  const language: string = LANGUAGE.get();
  const [{ channel, email, ...rest }, bind] = useForm({
    name: '',
    channel: 'mail',
    email: '',
    events: Object.keys(alertNames()),
    language,
  });
  const channels = useAllPages(BOTS).data ?? [];
  const bots = channels.filter(({ kind, state }) => kind === 'telegram' && state !== 'DISCONNECTED');
  const ways = {
    mail: t('Mail', 'Correo'),
    ...Object.fromEntries(bots.map(({ id, name }) => [id, `Telegram (@${name})`])),
  };
  return (
    <FormDialog
      title={t('Alert someone', 'Avisar a alguien')}
      onSubmit={() => mutate(ADD, { input: { ...rest, ...(channel === 'mail' ? { email } : { channel }) } })}
    >
      <TextField label={t('Name', 'Nombre')} required {...bind('name')} />
      <SelectField<string>
        label={t('By', 'Por')}
        hint={
          bots.length > 0
            ? undefined
            : t('For Telegram, connect a bot under Channels.', 'Para Telegram, conecta un bot en Canales.')
        }
        options={ways}
        {...bind('channel')}
      />
      {channel === 'mail' && (
        <TextField label={t('Email', 'Correo electrónico')} type="email" required {...bind('email')} />
      )}
      <ChoicesField label={t('When', 'Cuándo')} options={alertNames()} {...bind('events')} />
      <LanguageField {...bind('language')} />
    </FormDialog>
  );
}

function EventsDialog({ recipient: { id, name, events } }: { recipient: Recipient }): ReactNode {
  const [values, bind] = useForm({ events });
  return (
    <FormDialog title={name} onSubmit={() => mutate(UPDATE, { id, ...values })}>
      <ChoicesField label={t('When', 'Cuándo')} options={alertNames()} {...bind('events')} />
    </FormDialog>
  );
}

export function AlertsPage(): ReactNode {
  const test = useAction<ResultOf<typeof TEST>>();
  const tested = test.data?.testAlert;
  return (
    <Page
      title={t('Alerts', 'Avisos')}
      about={t(
        'Who is told by mail or Telegram when something needs a person. Alerts within five minutes of one another come together.',
        'A quién se avisa por correo o Telegram cuando algo necesita a una persona. Los avisos de un mismo lapso de cinco minutos llegan juntos.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<AddDialog />}>
          {t('Alert someone', 'Avisar a alguien')}
        </DialogButton>
      }
    >
      <ErrorNotice error={test.error} />
      {tested && !tested.error && (
        <Notice tone="good">
          {t(`The test to ${tested.name} has left.`, `Salió la prueba para ${tested.name}.`)}
        </Notice>
      )}
      <Loaded query={useQuery(RECIPIENTS, {}, { pollMs: 5000 })}>
        {({ alertRecipients: rows }) =>
          rows.length === 0 ? (
            <Empty icon="alert" title={t('No one is alerted yet', 'Aún no se avisa a nadie')} />
          ) : (
            <Table
              rows={rows}
              columns={[
                [
                  t('Who', 'Quién'),
                  ({ name, email }) => withNote(<strong>{name}</strong>, email ?? 'Telegram'),
                ],
                [
                  t('When', 'Cuándo'),
                  ({ events, link, problem }) => (
                    <div className="stack">
                      {events.map((type) => alertNames()[type]).join(' · ')}
                      {link && (
                        <Copyable
                          label={t(
                            'They open this within 30 minutes, and press Start',
                            'Debe abrir esto en 30 minutos y pulsar Iniciar',
                          )}
                          text={link}
                        />
                      )}
                      {problem && (
                        <Notice tone="bad">{`${t('Not sent.', 'No se envió.')} ${problemText(problem)}`}</Notice>
                      )}
                    </div>
                  ),
                ],
                [
                  '',
                  (row) => (
                    <>
                      <Button
                        disabled={test.isPending || Boolean(row.link)}
                        onClick={() => test.mutate(() => mutate(TEST, { id: row.id }))}
                      >
                        {t('Test', 'Probar')}
                      </Button>
                      <EditButton dialog={<EventsDialog recipient={row} />} />
                      <DeleteButton name={row.name} onConfirm={() => mutate(REMOVE, { id: row.id })} />
                    </>
                  ),
                ],
              ]}
            />
          )
        }
      </Loaded>
    </Page>
  );
}
