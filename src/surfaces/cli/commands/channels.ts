import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type Context, handle, repeated, subcommand } from '../command.js';
import { Failure } from '../failure.js';
import { PAGE_INFO, type Result, type Selected } from '../graphql.js';
import { confirm, readSecret } from '../input.js';
import { details, note } from '../output.js';

const POLL_MS = 1000;
const CHANNEL = 'id kind name state reason webhookUrl agent { slug }';
const PAIRING =
  `query ($id: ID!) { result: channel(channel: $id) { ${CHANNEL} pairing { qr code } } }` as const;

type Channel = Selected<'Channel', typeof CHANNEL>;

function channelText({ id, kind, name, state, reason, webhook_url, agent }: Channel): string {
  return details({
    id,
    kind,
    name,
    agent: agent.slug,
    state,
    reason: reason ?? undefined,
    webhook: webhook_url ?? undefined,
  });
}

export function addChannelCommands(program: Command): void {
  const channels = subcommand(program, 'channels', 'Put an agent on Telegram, WhatsApp or a web page.', [
    'turno channels connect whatsapp clinica',
    'turno channels list',
  ]);

  handle<{ agent?: string }>(
    subcommand(channels, 'list', 'List the channels, with their health.', [
      'turno channels list --agent clinica',
    ]).option('--agent <agent>', "only this agent's"),
    async ({ api, flags: { agent }, showTable }) => {
      const rows = await api.list(
        `query ($agent: ID, $first: Int, $after: String) {
          result: channels(agent: $agent, first: $first, after: $after) { nodes { ${CHANNEL} } ${PAGE_INFO} } }`,
        { agent },
      );
      showTable(
        rows,
        ({ id, kind, name, agent, state, reason }) => ({ id, kind, name, agent: agent.slug, state, reason }),
        'There are no channels. See: turno channels connect --help',
      );
    },
  );

  const connect = subcommand(channels, 'connect', 'Connect a channel to an agent.', [
    'turno channels connect telegram clinica',
  ]);
  addTelegram(connect);
  addWhatsApp(connect);
  addWhatsAppCloud(connect);
  addWeb(connect);
  addSigningSecret(channels);

  handle<{ wait: boolean }>(
    subcommand(channels, 'qr <channel>', "Show a WhatsApp channel's QR code until a phone is linked.", [
      'turno channels qr $CHANNEL_ID',
    ]).option('--no-wait', 'leave after the first code'),
    followPairing,
  );

  handle(
    subcommand(channels, 'test <channel>', "Ask a channel's service whether messages can arrive.", [
      'turno channels test $CHANNEL_ID',
    ]),
    async ({ api, show }, id) => {
      const test = await api.graphql(
        'mutation ($id: ID!) { result: testChannel(channel: $id) { ok problem } }',
        { id },
      );
      if (!test.ok) throw new Failure('failed', test.problem ?? 'The channel does not work.');
      show(test, test.problem ?? 'No problem was found.');
    },
  );

  handle<{ yes?: boolean }>(
    subcommand(channels, 'disconnect <channel>', 'Stop a channel. Its conversations stay.', [
      'turno channels disconnect $CHANNEL_ID',
    ]).option('-y, --yes', 'do not ask first'),
    async ({ api, flags, show }, id) => {
      await confirm('Customers on this channel will get no answer. Disconnect it?', flags.yes);
      const channel = await api.graphql(
        `mutation ($id: ID!) { result: disconnectChannel(channel: $id) { ${CHANNEL} } }`,
        { id },
      );
      show(channel, channelText(channel));
    },
  );
}

function addTelegram(connect: Command): void {
  handle<{ botToken?: string; answerAllInGroups?: boolean }>(
    subcommand(connect, 'telegram <agent>', 'Connect a bot. Its token is asked for, unless it is given.', [
      'turno channels connect telegram clinica',
      'turno channels connect telegram clinica --bot-token - < token.txt',
    ])
      .option('--bot-token <token>', 'from @BotFather; - reads standard input (or TELEGRAM_BOT_TOKEN)')
      .option('--answer-all-in-groups', 'and not only mentions and replies'),
    async ({ api, flags, show }, agent) => {
      const secret = { label: 'The bot token', flag: '--bot-token', variable: 'TELEGRAM_BOT_TOKEN' };
      const channel = await api.graphql(
        `mutation ($agent: ID!, $token: String!, $all: Boolean) {
          result: connectTelegram(agent: $agent, botToken: $token, answerAllInGroups: $all) { ${CHANNEL} } }`,
        { agent, token: await readSecret(flags.botToken, secret), all: flags.answerAllInGroups },
      );
      show(channel, channelText(channel));
    },
  );
}

function addWhatsApp(connect: Command): void {
  handle<{ phone?: string; wait: boolean }>(
    subcommand(connect, 'whatsapp <agent>', 'Link a phone by its QR code. A linked device is unofficial.', [
      'turno channels connect whatsapp clinica',
      'turno channels connect whatsapp clinica --phone +5215512345678',
    ])
      .option('--phone <number>', 'with its country code, to type a code in place of scanning')
      .option('--no-wait', 'leave after the first code'),
    async (context, agent) => {
      const { id } = await context.api.graphql(
        'mutation ($agent: ID!, $phone: String) { result: connectWhatsApp(agent: $agent, phoneNumber: $phone) { id } }',
        { agent, phone: context.flags.phone },
      );
      await followPairing(context, id);
    },
  );
}

/** Shows each new code, on standard error, until the phone is linked or the server gives up. */
async function followPairing({ api, flags, show }: Context<{ wait: boolean }>, id: string): Promise<void> {
  let shown: string | undefined;
  for (; ; await sleep(POLL_MS)) {
    const channel = await api.graphql(PAIRING, { id });
    const { state, reason, pairing } = channel;
    if (state === 'error' || state === 'disconnected') {
      throw new Failure('failed', `No phone is linked: ${reason ?? `the channel is ${state}`}`);
    }
    const latest = pairing?.code ?? pairing?.qr ?? reason ?? undefined;
    if (state !== 'connected' && latest && latest !== shown) {
      shown = latest;
      await showPairing(channel);
    }
    if (state === 'connected' || (pairing && !flags.wait)) return show(channel, channelText(channel));
  }
}

async function showPairing({ pairing, reason }: Result<typeof PAIRING>): Promise<void> {
  const where = 'On the phone, open WhatsApp > Linked devices > Link a device';
  if (pairing?.code) return note(`${where} > Link with phone number, and type: ${pairing.code}`);
  if (!pairing?.qr) return note(`Connecting: ${reason}`);
  const { default: qrcode } = await import('qrcode');
  // It is drawn here, so the only escape codes that reach the terminal are our own.
  console.error(await qrcode.toString(pairing.qr, { type: 'terminal', small: true }));
  note(`${where}, and scan this. It changes about every 20 seconds.`);
}

interface CloudFlags {
  phoneNumberId: string;
  businessAccountId?: string;
  accessToken?: string;
  appSecret?: string;
  verifyToken?: string;
  pin?: string;
  templateName?: string;
  templateLanguage?: string;
}

function addWhatsAppCloud(connect: Command): void {
  handle<CloudFlags>(
    subcommand(
      connect,
      'whatsapp-cloud <agent>',
      "Connect a number on Meta's Cloud API. Secrets are asked for, unless they are given.",
      [
        'turno channels connect whatsapp-cloud clinica --phone-number-id 106540352242922 --business-account-id 102290129340398',
      ],
    )
      .requiredOption('--phone-number-id <id>', "from the app's WhatsApp settings")
      .option('--business-account-id <id>', 'from the same page; without it, messages may never arrive')
      .option('--access-token <token>', '- reads standard input (or WHATSAPP_ACCESS_TOKEN)')
      .option('--app-secret <secret>', '- reads standard input (or WHATSAPP_APP_SECRET)')
      .option('--verify-token <token>', 'any text that you also give Meta (or WHATSAPP_VERIFY_TOKEN)')
      .option('--pin <digits>', 'registers a number that is not registered; - asks for it (or WHATSAPP_PIN)')
      .option('--template-name <name>', 'an approved template, for messages after 24 hours')
      .option('--template-language <code>', "the template's, such as es_MX"),
    async ({ api, flags, show }, agent) => {
      const read = (given: string | undefined, words: string): Promise<string> =>
        readSecret(given, {
          label: `The ${words}`,
          flag: `--${words.replace(' ', '-')}`,
          variable: `WHATSAPP_${words.replace(' ', '_').toUpperCase()}`,
        });
      const channel = await api.graphql(
        `mutation ($agent: ID!, $number: String!, $access: String!, $secret: String!, $verify: String!,
          $account: String, $pin: String, $template: String, $language: String) {
          result: connectWhatsAppCloud(agent: $agent, phoneNumberId: $number, accessToken: $access, appSecret: $secret, verifyToken: $verify,
            businessAccountId: $account, pin: $pin, templateName: $template, templateLanguage: $language) {
            ${CHANNEL} } }`,
        {
          agent,
          number: flags.phoneNumberId,
          access: await read(flags.accessToken, 'access token'),
          secret: await read(flags.appSecret, 'app secret'),
          verify: await read(flags.verifyToken, 'verify token'),
          account: flags.businessAccountId,
          pin: flags.pin || process.env.WHATSAPP_PIN ? await read(flags.pin, 'pin') : undefined,
          template: flags.templateName,
          language: flags.templateLanguage,
        },
      );
      show(channel, channelText(channel));
    },
  );
}

function addWeb(connect: Command): void {
  handle<{ origin?: string[]; title?: string; welcome?: string; color?: string }>(
    subcommand(connect, 'web <agent>', 'Turn on the web chat, and print its page and its snippet.', [
      'turno channels connect web clinica --origin https://clinic.example.com',
    ])
      .option('--origin <url>', 'a site that may show the widget; repeat it for several', repeated)
      .option('--title <text>', "the widget's heading")
      .option('--welcome <text>', 'what it says first')
      .option('--color <hex>', 'such as #0f766e'),
    async ({ api, flags: { origin, title, welcome, color }, show }, agent) => {
      const chat = await api.graphql(
        `mutation ($agent: ID!, $input: WebChatInput) {
          result: connectWeb(agent: $agent, input: $input) { channel { ${CHANNEL} } pageUrl snippet allowedOrigins } }`,
        { agent, input: { allowedOrigins: origin, title, welcome, color } },
      );
      show(chat, details({ id: chat.channel.id, page: chat.page_url, snippet: chat.snippet }));
    },
  );
}

function addSigningSecret(channels: Command): void {
  handle(
    subcommand(
      channels,
      'signing-secret <agent>',
      'Make the secret with which a site signs its visitors. It replaces any earlier one.',
      ['turno channels signing-secret clinica'],
    ),
    async ({ api, show }, agent) => {
      const secret = await api.graphql(
        `mutation ($agent: ID!) { result: createWebSigningSecret(agent: $agent) }`,
        { agent },
      );
      show({ secret }, secret);
    },
  );
}
