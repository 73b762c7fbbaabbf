import { type ReactNode, useState } from 'react';
import { gql, type ResultOf } from '../api/graphql.js';
import { mutate, useAction, usePagedQuery, useQuery } from '../api/queries.js';
import { formatTime, t } from '../state/language.js';
import { Button } from '../ui/button.js';
import { ConfirmButton, DeleteButton, DialogButton, EditButton, FormDialog } from '../ui/dialog.js';
import { TextField, Toggle } from '../ui/fields.js';
import { useForm } from '../ui/form.js';
import { Card, Copyable, Page } from '../ui/layout.js';
import { ChoicesField } from '../ui/list-fields.js';
import { Badge, Empty, ErrorNotice, Loaded } from '../ui/states.js';
import { PagedTable, withNote } from '../ui/table.js';
import { problemText } from '../words/index.js';
import { eventNames } from './event-names.js';

const WEBHOOKS = gql(`query Webhooks { webhooks { id url events enabled } }`);
const LOG = gql(`query WebhookLog($id: ID!, $after: String) {
  page: webhookDeliveries(webhook: $id, first: 5, after: $after) {
    nodes { id type status problem { code params message } nextAttemptAt createdAt } pageInfo { hasNextPage endCursor }
  }
}`);
const CREATE = gql(
  `mutation CreateWebhook($input: WebhookInput!) { createWebhook(input: $input) { secret webhook { url } } }`,
);
const UPDATE = gql(
  `mutation UpdateWebhook($id: ID!, $input: WebhookPatch!) { updateWebhook(webhook: $id, input: $input) { id } }`,
);
const NEW_SECRET = gql(
  `mutation NewWebhookSecret($id: ID!) { replaceWebhookSecret(webhook: $id) { secret webhook { url } } }`,
);
const TEST = gql(`mutation TestWebhook($id: ID!) { testWebhook(webhook: $id) { id } }`);
const REPLAY = gql(`mutation ReplayDelivery($id: ID!) { replayWebhookDelivery(delivery: $id) { id } }`);
const REPLAY_FAILED = gql(`mutation ReplayFailed($id: ID!) { replayFailedWebhookDeliveries(webhook: $id) }`);
const DELETE = gql(`mutation DeleteWebhook($id: ID!) { deleteWebhook(webhook: $id) { id } }`);

type Webhook = ResultOf<typeof WEBHOOKS>['webhooks'][number];
type OnSecret = (made: ResultOf<typeof CREATE>['createWebhook']) => void;

function WebhookDialog({ webhook, onSecret }: { webhook?: Webhook; onSecret: OnSecret }): ReactNode {
  const [values, bind] = useForm({
    url: webhook?.url ?? '',
    events: webhook?.events ?? [],
    enabled: webhook?.enabled ?? true,
  });
  const { url, events } = values;
  return (
    <FormDialog
      title={webhook ? 'Webhook' : t('New webhook', 'Nuevo webhook')}
      onSubmit={async () =>
        webhook
          ? mutate(UPDATE, { id: webhook.id, input: values })
          : onSecret((await mutate(CREATE, { input: { url, events } })).createWebhook)
      }
    >
      <TextField
        label={t('Address', 'Dirección')}
        type="url"
        required
        placeholder="https://"
        {...bind('url')}
      />
      <ChoicesField
        label={t('Events (none ticked: all)', 'Eventos (sin marcar: todos)')}
        options={eventNames()}
        {...bind('events')}
      />
      {webhook && <Toggle label={t('On', 'Activo')} {...bind('enabled')} />}
    </FormDialog>
  );
}

function WebhookCard({ webhook, onSecret }: { webhook: Webhook; onSecret: OnSecret }): ReactNode {
  const { id, url, events, enabled } = webhook;
  const action = useAction();
  const run = (work: () => Promise<unknown>) => (): void => action.mutate(work);
  const names: Record<string, string> = { ...eventNames(), 'webhook.test': t('Test', 'Prueba') };
  const gets = events.map((type) => names[type]).join(' · ') || t('All events', 'Todos los eventos');
  return (
    <Card
      title={new URL(url).host}
      about={enabled ? gets : t('Off', 'Desactivado')}
      actions={
        <>
          <Button busy={action.isPending} onClick={run(() => mutate(TEST, { id }))}>
            {t('Send a test', 'Enviar una prueba')}
          </Button>
          <Button disabled={action.isPending} onClick={run(() => mutate(REPLAY_FAILED, { id }))}>
            {t('Resend the failed ones', 'Reenviar los fallidos')}
          </Button>
          <EditButton dialog={<WebhookDialog webhook={webhook} onSecret={onSecret} />} />
          <ConfirmButton
            icon="key"
            verb={t('New secret', 'Nuevo secreto')}
            question={t(
              'The present secret stops working at once.',
              'El secreto actual deja de valer de inmediato.',
            )}
            onConfirm={async () => onSecret((await mutate(NEW_SECRET, { id })).replaceWebhookSecret)}
          />
          <DeleteButton
            question={t(
              'Its log goes too, and the events that it has not got yet.',
              'También se borran su historial y los eventos que aún no recibió.',
            )}
            onConfirm={() => mutate(DELETE, { id })}
          />
        </>
      }
    >
      <ErrorNotice error={action.error} />
      <PagedTable
        pages={usePagedQuery(LOG, { id }, { pollMs: 5000 })}
        empty={<p className="muted">{t('Nothing has been sent to it yet.', 'Aún no se le envió nada.')}</p>}
        columns={[
          [
            t('Event', 'Evento'),
            ({ type, createdAt }) => withNote(names[type] ?? type, formatTime(createdAt)),
          ],
          [
            t('Status', 'Estado'),
            ({ status, problem, nextAttemptAt }) =>
              withNote(
                {
                  DELIVERED: <Badge tone="good">{t('Delivered', 'Entregado')}</Badge>,
                  FAILED: <Badge tone="bad">{t('Failed', 'Falló')}</Badge>,
                  PENDING: <Badge tone="warn">{t('Pending', 'Pendiente')}</Badge>,
                }[status],
                [
                  problem && problemText(problem),
                  nextAttemptAt && `${t('Next try', 'Próximo intento')}: ${formatTime(nextAttemptAt)}`,
                ]
                  .filter(Boolean)
                  .join(' '),
              ),
          ],
          [
            '',
            (delivery) => (
              <Button disabled={action.isPending} onClick={run(() => mutate(REPLAY, { id: delivery.id }))}>
                {t('Send again', 'Reenviar')}
              </Button>
            ),
          ],
        ]}
      />
    </Card>
  );
}

export function WebhooksPage(): ReactNode {
  const [made, setMade] = useState<Parameters<OnSecret>[0]>();
  return (
    <Page
      title="Webhooks"
      about={t(
        'Tell other systems, such as n8n, what happens here.',
        'Avisa a otros sistemas, como n8n, de lo que pasa aquí.',
      )}
      actions={
        <DialogButton look="primary" icon="plus" dialog={<WebhookDialog onSecret={setMade} />}>
          {t('New webhook', 'Nuevo webhook')}
        </DialogButton>
      }
    >
      {made && (
        <Card
          title={new URL(made.webhook.url).host}
          about={t('Copy it now: it is not shown again.', 'Cópialo ahora: no se vuelve a mostrar.')}
        >
          <Copyable label={t('Signing secret', 'Secreto de firma')} text={made.secret} />
        </Card>
      )}
      <Loaded query={useQuery(WEBHOOKS, {})}>
        {({ webhooks }) =>
          webhooks.length > 0 ? (
            webhooks.map((webhook) => <WebhookCard key={webhook.id} webhook={webhook} onSecret={setMade} />)
          ) : (
            <Empty icon="globe" title={t('No webhooks yet', 'Aún no hay webhooks')} />
          )
        }
      </Loaded>
    </Page>
  );
}
