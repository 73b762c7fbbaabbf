import { OFFER } from './evidence.js';
import { cloudLine, telegramLine } from './lines.js';
import { ROOMS, SLOT_MINUTES } from './services.js';

const WEEK = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const EVENTS = [
  'booking.created',
  'booking.moved',
  'booking.cancelled',
  'handoff.requested',
  'message.failed',
];

export const DOCTOR = 'Lopez';
export const AUDIENCE = 'offers';

/**
 * One tenant with a diary, a webhook, a broadcast that is ready to start, and two agents, each on Telegram and the Cloud
 * API. One answers numbered messages by rules and a model, and the other is a clinic's booking node.
 */
export async function openBusiness({ root, webhookUrl, perChat, ...setting }) {
  const client = await root.newTenant();
  const hours = WEEK.map((weekday) => ({ weekday, from: '00:00', to: '24:00' }));
  for (const name of [...ROOMS, DOCTOR]) {
    await client.graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
      input: { name, timezone: 'UTC', slotMinutes: SLOT_MINUTES, hours, reminderMinutes: null },
    });
  }
  const { createWebhook } = await client.graphql(
    'mutation ($url: String!, $events: [String!]) { createWebhook(input: { url: $url, events: $events }) { webhook { id } } }',
    { url: webhookUrl, events: EVENTS },
  );

  const numbered = Array.from({ length: perChat }, (_, index) => ({
    type: 'exact',
    pattern: `rule ${index + 1}`,
    response: `answer ${index + 1}`,
  }));
  const rules = [...numbered, { type: 'starts_with', pattern: 'poison', response: 'poison' }];
  const counter = await client.createAgent({ rules, schedules_enabled: true });
  const clinic = await client.createAgent({
    language: 'en',
    timezone: 'UTC',
    schedules_enabled: true,
    handoff_enabled: true,
    handoff_timeout_minutes: 1,
    flow: { entry_node_id: 'desk', nodes: [{ id: 'desk', type: 'booking' }] },
  });
  const linesOf = async (agent) => [
    await telegramLine({ ...setting, client, agent }),
    await cloudLine({ ...setting, client, agent }),
  ];
  const [countingLines, clinicLines] = [await linesOf(counter), await linesOf(clinic)];
  const { createBroadcast } = await client.graphql(
    'mutation ($input: BroadcastInput!) { createBroadcast(input: $input) { id } }',
    { input: { agent: clinic.id, name: 'Offer', tags: [AUDIENCE], text: `${OFFER}, {{name}}.` } },
  );
  return {
    client,
    counter,
    clinic,
    countingLines,
    clinicLines,
    webhook: createWebhook.webhook.id,
    broadcast: createBroadcast.id,
  };
}
