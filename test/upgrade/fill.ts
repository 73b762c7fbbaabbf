// Uses every feature of a released gateway. The calls are spelled out here, and not borrowed from other tests, since
// those follow today's API and these must keep working on every release.
import { expect } from 'vitest';
import { pair, texts } from '../channels/whatsapp/setup.js';
import { lastUserText } from '../fakes/openai.js';
import { SECRET } from '../features/integrations/setup.js';
import { daily, day, ZONE } from '../features/scheduling/setup.js';
import type { Client } from '../support/client.js';
import { eventually, type Gateway, textsSent } from '../support/gateway.js';
import { Visitor } from '../surfaces/web/visitor.js';

/** The Telegram chats, by the state that each is left in. */
export const CHAT = {
  booking: 1,
  handedOff: 2,
  blocked: 3,
  pressing: 4,
  reminded: 5,
  waiting: 6,
  retrying: 7,
};
export const FACT = 'Prefers mornings';
export const RULES = [
  { type: 'exact', pattern: 'ping', response: 'pong' },
  { type: 'exact', pattern: 'menu', response: 'Pick one', buttons: ['ping', 'person'] },
  { type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } },
];

/** The model of these tests. It looks up the documents when asked to, and otherwise repeats the customer. */
export function model(body) {
  const last = body.messages.at(-1);
  if (body.messages[0].content.includes('notes on one customer')) return JSON.stringify([FACT]);
  if (last.role === 'tool') return 'Looked up';
  if (lastUserText(body) === 'Look it up')
    return { calls: [{ name: 'search_knowledge', arguments: { query: 'parking' } }] };
  return `Heard ${lastUserText(body)}`;
}

/** The result of one mutation. */
export async function mutate(client: Client, call: string, fields = '{ id }') {
  return (await client.graphql(`mutation { result: ${call} ${fields} }`)).result;
}

/** Sends a Telegram update, and gives the reply to it. */
export async function tell(bot, chat: number, update) {
  const before = bot.sent(chat).length;
  expect(await bot.post(typeof update === 'string' ? bot.text(chat, update) : update)).toBe(200);
  await textsSent(bot, chat, before + 1);
  return bot.sent(chat)[before];
}

async function agents(admin: Client) {
  await mutate(admin, 'createPromptTemplate(input: { name: "Tone", prompt: "You work at {{place}}." })');
  const agent = await admin.createAgent({
    name: 'Front desk',
    language: 'en',
    timezone: ZONE,
    prompt_template: 'tone',
    prompt_values: { place: 'Núñez & Co' },
    rules: RULES,
    checks: [{ name: 'Answers', turns: [{ message: 'ping', expect: { contains: ['pong'] } }] }],
    handoff_enabled: true,
    knowledge_enabled: true,
    memory_enabled: true,
  });
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { max_steps: 7, publish: true });
  const draft = [...RULES, { type: 'exact', pattern: 'draft', response: 'From the draft' }];
  await admin.rest('PATCH', `/v1/agents/${agent.id}`, { rules: draft });
  await admin.createAgent({ name: 'Resting', status: 'paused', fallback_mode: 'silent' });
  return agent;
}

async function keysAndLimits(admin: Client, root: Client) {
  const limits = 'monthlyTokenBudget: 9000000, contactDailyTokenBudget: 90000, retentionDays: 400';
  await mutate(root.actingOn(admin), `updateTenant(input: { ${limits} })`);
  const revoked = await mutate(admin, 'createApiKey(name: "Lost", role: ADMIN)', '{ apiKey key { id } }');
  await mutate(admin, `revokeApiKey(key: "${revoked.key.id}")`);
  return {
    run: await admin.newKey('RUN'),
    operator: await admin.newKey('OPERATOR'),
    revoked: revoked.apiKey,
  };
}

async function records(admin: Client) {
  const define = (name: string, access: string, fields: string) =>
    mutate(admin, `defineEntity(input: { name: "${name}", access: ${access}, fields: [${fields}] })`);
  await define('owners', 'SHARED', '{ key: "name", type: TEXT, unique: true }');
  await define(
    'pets',
    'CUSTOMER',
    `{ key: "owner", type: RELATION, entity: "owners" } { key: "name", type: TEXT, required: true }
     { key: "kilos", type: NUMBER } { key: "born", type: DATE } { key: "seen", type: DATETIME }
     { key: "calm", type: BOOLEAN, default: true } { key: "kind", type: SELECT, options: ["cat", "dog"] }
     { key: "mail", type: EMAIL } { key: "phone", type: PHONE } { key: "tag", type: TEXT, staffOnly: true }`,
  );
  // A name is no number, so the second rule fails.
  for (const field of ['tag', 'kilos']) {
    const actions = `[{ type: SET_FIELD, field: "${field}", value: "{{name}}" }]`;
    await mutate(
      admin,
      `createBusinessRule(input: { entity: "pets", name: "Fill ${field}", events: [CREATE], actions: ${actions} })`,
    );
  }
  const owner = await mutate(admin, 'createRecord(entity: "owners", data: { name: "Núñez" })');
  const [contact] = (await admin.graphql('{ contacts(first: 1) { nodes { id } } }')).contacts.nodes;
  await mutate(
    admin,
    `createRecord(entity: "pets", contact: "${contact.id}", data: { owner: "${owner.id}", name: "Ñu 🐃", kilos: 4.25,
      born: "2020-02-29", seen: "2024-03-31T01:30:00Z", kind: "cat", mail: "ana@example.com", phone: "+34600111222" })`,
  );
  await eventually(async () => {
    const { ruleExecutions } = await admin.graphql('{ ruleExecutions { nodes { status } } }');
    expect(ruleExecutions.nodes.map(({ status }) => status).sort()).toEqual(['FAILED', 'SUCCEEDED']);
  });
  return owner;
}

/** The tenant's own provider, whose key is an encrypted secret. */
export async function ownProvider(admin: Client, { url, apiKey }) {
  await mutate(
    admin,
    `createProvider(input: { name: "Own", baseUrl: "${url}", apiKey: "${apiKey}", chatModel: "own",
      embeddingModel: "own-embeddings", extraBody: { max_tokens: 800 } })`,
  );
}

async function embeddedDocument(admin: Client) {
  await mutate(
    admin,
    'addDocument(input: { title: "Visits", content: "Free parking is behind the bakery." })',
  );
  await eventually(async () =>
    expect(await admin.graphql('{ knowledgeStatus { embeddedPassages } }')).toEqual({
      knowledgeStatus: { embeddedPassages: 1 },
    }),
  );
}

async function noteTaker(admin: Client) {
  await mutate(admin, `installIntegration(slug: "notes", config: { key: "${SECRET}" })`, '{ status }');
  await mutate(admin, 'activateIntegration(slug: "notes")', '{ status }');
  const action = { type: 'tool', tool: 'integration:notes:run', arguments: { text: 'A note' } };
  const agent = await admin.createAgent({
    rules: [{ type: 'exact', pattern: 'note', response: '{{integration:notes:run.said}}', action }],
  });
  expect((await admin.run(agent, 'note')).response).toBe('1 with the right key');
  return agent;
}

/** The clinic preset on a bot of its own, with one doctor who reminds two days ahead. */
export async function clinic(admin: Client, telegram) {
  const { agent } = await mutate(
    admin,
    `installPreset(preset: "clinica", timezone: "${ZONE}")`,
    '{ agent { id } }',
  );
  await admin.graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
    input: {
      name: 'Dra. Ana López',
      timezone: ZONE,
      slotMinutes: 60,
      noticeMinutes: 120,
      reminderMinutes: 2 * 1440,
      hours: daily('09:00', '17:00'),
      exceptions: [{ from: day(9), note: 'Closed' }],
    },
  });
  const bot = telegram.addBot();
  await admin.connect(agent, bot);
  return bot;
}

/** Leaves a customer at the last question of a booking, beside a booking that stands and one that was cancelled. */
async function halfMadeBooking(admin: Client, telegram) {
  const bot = await clinic(admin, telegram);
  await mutate(
    admin,
    `createBooking(input: { startsAt: "${day(6)}T10:00", name: "Eva", notes: "First visit" })`,
  );
  const { id } = await mutate(admin, `createBooking(input: { startsAt: "${day(6)}T11:00", name: "Bo" })`);
  await mutate(admin, `cancelBooking(booking: "${id}")`);

  const [, label] = (await tell(bot, CHAT.booking, 'quiero una cita')).buttons;
  const { availableSlots } = await admin.graphql('{ availableSlots(language: "es") { label startsAt } }');
  await tell(bot, CHAT.booking, bot.press(CHAT.booking, label));
  await tell(bot, CHAT.booking, 'Ana Pérez');
  const { startsAt } = availableSlots.find((slot) => slot.label === label);
  return { bot, startsAt, confirm: bot.press(CHAT.booking, 'Confirmar') };
}

async function onTelegram(admin: Client, agent, telegram) {
  const bot = telegram.addBot();
  await admin.connect(agent, bot);
  await tell(bot, CHAT.handedOff, 'person');
  await tell(bot, CHAT.pressing, 'Look it up');
  const answered = bot.text(CHAT.pressing, 'menu');
  await tell(bot, CHAT.pressing, answered);

  bot.failNext('sendMessage', { error_code: 403, description: 'Forbidden: bot was blocked by the user' });
  await bot.post(bot.text(CHAT.blocked, 'ping'));
  const failed = await eventually(
    async () => (await admin.graphql('{ failedDeliveries { nodes { id } } }')).failedDeliveries.nodes[0].id,
  );
  return { bot, answered, failed, press: bot.press(CHAT.pressing, 'ping') };
}

async function onWhatsApp(admin: Client, agent, { whatsapp, meta }) {
  const { phone } = await pair(whatsapp, admin, agent);
  const customer = phone.customer();
  await customer.say('menu', {
    key: { remoteJid: customer.lid, remoteJidAlt: `${customer.number}:3@s.whatsapp.net` },
  });
  await texts(customer, 1);

  // The first release needs the app to be subscribed by hand, and sends no proof of the app secret.
  const number = meta.addNumber({ requiresProof: false });
  number.subscribedApps.push(number.appId);
  const channel = await mutate(
    admin,
    `connectWhatsAppCloud(agent: "${agent.id}", phoneNumberId: "${number.id}", accessToken: "${number.accessToken}",
      appSecret: "${number.appSecret}", verifyToken: "${number.verifyToken}")`,
    '{ webhookUrl }',
  );
  number.webhookUrl = channel.webhookUrl;
  const person = number.person();
  await number.post(number.text(person, 'menu'));
  await eventually(() => expect(number.sent(person)).toHaveLength(1));
  return { phone, customer, number, person };
}

/** The id of a conversation, by its chat. */
export async function conversationOf(admin: Client, chat: string | number): Promise<string> {
  const { conversations } = await admin.graphql('{ conversations { nodes { id externalRef } } }');
  return conversations.nodes.find(({ externalRef }) => externalRef === String(chat)).id;
}

async function onTheWeb(admin: Client, agent) {
  const input = '{ title: "Ask us", color: "#0f766e", allowedOrigins: ["https://example.com"] }';
  await mutate(admin, `connectWeb(agent: "${agent.id}", input: ${input})`, '{ pageUrl }');
  const visitor = await Visitor.arrive(admin.target, `/chat/${admin.tenant}/${agent.slug}`);
  await visitor.say('ping');
  await eventually(async () =>
    expect((await admin.runs(agent, 'contact { externalType }')).at(-1).contact.externalType).toBe('WEB'),
  );
  const conversation = await conversationOf(admin, visitor.token.split('.')[0]);
  await mutate(admin, `sendReply(conversation: "${conversation}", text: "A person here")`);
  await mutate(admin, `handBack(conversation: "${conversation}")`);
  return visitor;
}

async function remembered(admin: Client, agent, gateway: Gateway) {
  for (const message of ['I am Ana', 'Mornings suit me', 'Bye'])
    await admin.run(agent, message, { external_ref: 'ana' });
  await gateway.sql(`update jobs set run_at = now() where kind = 'remember'`);
  await eventually(async () =>
    expect((await admin.graphql('{ memories { totalCount } }')).memories.totalCount).toBe(1),
  );
}

/** A tenant in which nothing happens until someone acts, so its answers can be compared across an upgrade. */
export async function fillQuietTenant(root: Client, gateway: Gateway, world) {
  const admin = await root.newTenant();
  const keys = await keysAndLimits(admin, root);
  // The preset offers its menu only while there is no model.
  const booking = await halfMadeBooking(admin, world.telegram);
  await ownProvider(admin, world.provider);
  await embeddedDocument(admin);
  const agent = await agents(admin);
  await remembered(admin, agent, gateway);
  const runOnce = (client: Client) =>
    client.rest('POST', client.runPath(agent), { message: 'Only once' }, { 'idempotency-key': 'once' });
  return {
    admin,
    keys,
    agent,
    runOnce,
    firstRun: await runOnce(admin),
    owner: await records(admin),
    notes: await noteTaker(admin),
    booking,
    telegram: await onTelegram(admin, agent, world.telegram),
    whatsapp: await onWhatsApp(admin, agent, world),
    visitor: await onTheWeb(admin, agent),
  };
}
