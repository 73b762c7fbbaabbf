import type { Command } from 'commander';
import { handle, subcommand, wholeNumber } from '../command.js';
import { PAGE_INFO } from '../graphql.js';
import { localTime } from '../output.js';

const WEBHOOK = 'id url events enabled createdAt';
const DELIVERY = 'id eventId type data status attempts responseStatus error nextAttemptAt createdAt';

export function addWebhookCommands(program: Command): void {
  const webhooks = subcommand(program, 'webhooks', 'Post events to other systems.', ['turno webhooks list']);

  handle(
    subcommand(webhooks, 'list', 'List the webhooks.', ['turno webhooks list']),
    async ({ api, showTable }) =>
      showTable(
        await api.graphql(`{ result: webhooks { ${WEBHOOK} } }`),
        ({ id, url, events, enabled }) => ({ id, url, events: enabled ? events.join(' ') || 'all' : 'off' }),
        'There is no webhook.',
      ),
  );

  handle<{ events?: string[] }>(
    subcommand(webhooks, 'add <url>', 'Have events posted to an address.', [
      'turno webhooks add https://example.com/hook --events booking.created booking.cancelled',
    ]).option('--events <types...>', 'only these types'),
    async ({ api, flags, show }, url) => {
      const made = await api.graphql(
        `mutation ($input: WebhookInput!) { result: createWebhook(input: $input) { secret webhook { ${WEBHOOK} } } }`,
        { input: { url, events: flags.events } },
      );
      show(made, `Added ${made.webhook.id}. Its secret is shown this once: ${made.secret}`);
    },
  );

  handle(
    subcommand(webhooks, 'test <webhook>', 'Post a test event.', ['turno webhooks test $WEBHOOK_ID']),
    async ({ api, show }, id) => {
      const sent = await api.graphql(
        `mutation ($id: ID!) { result: testWebhook(webhook: $id) { ${DELIVERY} } }`,
        { id },
      );
      show(sent, sent.error ?? `It answered ${sent.response_status}.`);
      if (sent.error) process.exitCode = 1;
    },
  );

  handle<{ limit: number }>(
    subcommand(webhooks, 'log <webhook>', 'List its deliveries, newest first.', [
      'turno webhooks log $WEBHOOK_ID',
    ]).option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }, id) =>
      showTable(
        await api.list(
          `query ($id: ID!, $first: Int, $after: String) {
            result: webhookDeliveries(webhook: $id, first: $first, after: $after) { nodes { ${DELIVERY} } ${PAGE_INFO} } }`,
          { id, first: flags.limit },
        ),
        ({ id, created_at, type, status, error }) => ({
          id,
          when: localTime(created_at),
          type,
          status,
          error,
        }),
        'Nothing has been sent to it.',
      ),
  );

  handle(
    subcommand(webhooks, 'replay <webhook>', 'Send its failed deliveries again.', [
      'turno webhooks replay $WEBHOOK_ID',
    ]),
    async ({ api, show }, id) => {
      const replayed = await api.graphql(
        'mutation ($id: ID!) { result: replayFailedWebhookDeliveries(webhook: $id) }',
        { id },
      );
      show({ replayed }, `Deliveries that are due again: ${replayed}.`);
    },
  );

  handle(
    subcommand(webhooks, 'delete <webhook>', 'Delete it, with its log.', [
      'turno webhooks delete $WEBHOOK_ID',
    ]),
    async ({ api, show }, id) => {
      const gone = await api.graphql(
        `mutation ($id: ID!) { result: deleteWebhook(webhook: $id) { ${WEBHOOK} } }`,
        { id },
      );
      show(gone, `Deleted the webhook to ${gone.url}.`);
    },
  );
}
