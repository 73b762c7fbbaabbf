import type { Command } from 'commander';
import { handle, repeated, subcommand, wholeNumber } from '../command.js';
import { Failure } from '../failure.js';
import { PAGE_INFO } from '../graphql.js';
import { localTime } from '../output.js';

const SENT = 'id author text buttons serviceId delivery { status reason } createdAt';
const FAILED = 'id conversationId reply { text } reason createdAt';

interface SendFlags {
  button?: string[];
  file?: string[];
  template?: string;
  language?: string;
  parameter?: string[];
  channel?: string;
  key?: string;
}

function templateOf({ template: name, language, parameter: parameters }: SendFlags) {
  if (name && language) return { name, language, parameters };
  if (name || language || parameters)
    throw new Failure('usage', 'A template needs --template and --language.');
  return undefined;
}

export function addMessageCommands(program: Command): void {
  const messages = subcommand(program, 'messages', 'Write to contacts, and see what has arrived.', [
    'turno messages send clinica +525512345678 "Your results are ready."',
  ]);

  handle<SendFlags>(
    subcommand(
      messages,
      'send <agent> <contact> [text]',
      'Write to a contact, by their id, phone, email or name.',
      [
        'turno messages send clinica +525512345678 "Your results are ready." --button Thanks',
        'turno messages send clinica +525512345678 --template results --language es_MX --parameter Ana',
      ],
    )
      .option('--button <label>', 'a button to offer; repeat it for more', repeated)
      .option('--file <id>', 'a file to send; repeat it for more', repeated)
      .option('--template <name>', "a WhatsApp template, for when the customer's 24 hours are over")
      .option('--language <code>', "the template's language")
      .option('--parameter <value>', "the template's next parameter", repeated)
      .option('--channel <id>', 'the channel to use')
      .option('--key <key>', 'send only once for this key'),
    async ({ api, flags, show }, agent, contact, text?: string) => {
      const { button: buttons, file: files, channel, key: idempotencyKey } = flags;
      const sent = await api.graphql(
        `mutation ($input: SendMessageInput!) { result: sendMessage(input: $input) { ${SENT} } }`,
        {
          input: {
            agent,
            contact,
            text,
            buttons,
            files,
            channel,
            idempotencyKey,
            template: templateOf(flags),
          },
        },
      );
      show(sent, `The message is ${sent.delivery?.status}. Follow it with: turno messages show ${sent.id}`);
    },
  );

  handle(
    subcommand(messages, 'show <message>', 'Show how far a message has come.', [
      'turno messages show $MESSAGE_ID',
    ]),
    async ({ api, show }, id) => {
      const sent = await api.graphql(`query ($id: ID!) { result: sentMessage(message: $id) { ${SENT} } }`, {
        id,
      });
      show(
        sent,
        [`The message is ${sent.delivery?.status}.`, sent.delivery?.reason].filter(Boolean).join(' '),
      );
    },
  );

  handle(
    subcommand(messages, 'templates <agent>', "List the approved templates of an agent's WhatsApp numbers.", [
      'turno messages templates clinica',
    ]),
    async ({ api, showTable }, agent) => {
      const rows = await api.graphql(
        `query ($agent: ID!) {
          result: messageTemplates(agent: $agent) { name language category text parameters buttons needs channelId } }`,
        { agent },
      );
      showTable(
        rows,
        ({ name, language, category, parameters, text }) => ({
          name,
          language,
          category,
          parameters: parameters.join(', '),
          text,
        }),
        'There are none. Templates need a number on the WhatsApp Cloud API, and approval in WhatsApp Manager.',
      );
    },
  );

  handle<{ limit: number }>(
    subcommand(messages, 'failed', 'List the messages that did not arrive, newest first.', [
      'turno messages failed',
    ]).option('--limit <number>', 'how many', wholeNumber, 20),
    async ({ api, flags, showTable }) => {
      const rows = await api.list(
        `query ($first: Int, $after: String) { result: failedDeliveries(first: $first, after: $after) { nodes { ${FAILED} } ${PAGE_INFO} } }`,
        { first: flags.limit },
      );
      showTable(
        rows,
        ({ id, created_at, reply, reason }) => ({
          id,
          written: localTime(created_at),
          text: reply.text,
          reason,
        }),
        'No message has failed.',
      );
    },
  );

  handle(
    subcommand(messages, 'retry <message>', 'Send a failed message again.', [
      'turno messages retry $MESSAGE_ID',
    ]),
    async ({ api, show }, id) => {
      const retry = `mutation ($id: ID!) { result: retryDelivery(delivery: $id) { ${FAILED} } }` as const;
      show(await api.graphql(retry, { id }), 'It is queued again.');
    },
  );

  handle(
    subcommand(messages, 'dismiss <message>', 'Take a failed message off the list.', [
      'turno messages dismiss $MESSAGE_ID',
    ]),
    async ({ api, show }, id) => {
      const dismiss = `mutation ($id: ID!) { result: dismissDelivery(delivery: $id) { ${FAILED} } }` as const;
      show(await api.graphql(dismiss, { id }), 'It is off the list.');
    },
  );
}
