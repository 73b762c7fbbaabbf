import { onPostgres } from '../../support/machine.js';
import type { Evidence } from './evidence.js';
import { ROOMS, SLOT_MINUTES } from './services.js';

const WEEK = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];

/** An agent with rules and a diary, on this bot. */
export async function setUpBusiness(client, bot, databaseUrl, perChat) {
  const numbered = Array.from({ length: perChat }, (_, index) => ({
    type: 'exact',
    pattern: `rule ${index + 1}`,
    response: `answer ${index + 1}`,
  }));
  const rules = [...numbered, { type: 'starts_with', pattern: 'poison', response: 'poison' }];
  // This makes a poisoned turn throw on every try, and inside a statement that it shares with others.
  await onPostgres(`alter table runs add check (replies::text not like '%poison%')`, databaseUrl);

  const hours = WEEK.map((weekday) => ({ weekday, from: '00:00', to: '24:00' }));
  for (const name of ROOMS) {
    await client.graphql('mutation ($input: ResourceInput!) { createResource(input: $input) { id } }', {
      input: { name, timezone: 'UTC', slotMinutes: SLOT_MINUTES, hours, reminderMinutes: null },
    });
  }
  await client.connect(await client.createAgent({ rules, schedules_enabled: true }), bot);
}

export async function readAdminView(client): Promise<Evidence['admin']> {
  const all = async (list, filter, fields) => {
    const query = `query ($after: String) {
      page: ${list}(first: 100, after: $after, ${filter}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } } }`;
    const nodes = [];
    for (let after = null; ; ) {
      const { page } = await client.graphql(query, { after });
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage) return nodes;
      after = page.pageInfo.endCursor;
    }
  };
  const chatOf = ({ contact }) => Number(contact.sender);
  const run = 'inputMessage outputMessage reasonCode createdAt durationMs contact { sender }';

  const { messages, runs } = await client.graphql('{ messages { totalCount } runs { totalCount } }');
  const failedRuns = [
    ...(await all('runs', 'status: ERROR', run)),
    ...(await all('runs', 'status: TIMEOUT', run)),
  ];
  const failedDeliveries = await all('failedDeliveries', '', `run { ${run} }`);
  const bookings = await all('bookings', '', 'notes status contact { sender }');
  return {
    messages: messages.totalCount,
    runs: runs.totalCount,
    failedRuns: failedRuns.map((run) => ({
      chat: chatOf(run),
      text: run.inputMessage,
      reply: run.outputMessage,
      reasonCode: run.reasonCode,
      from: Date.parse(run.createdAt),
      to: Date.parse(run.createdAt) + run.durationMs,
    })),
    failedDeliveries: failedDeliveries.map(({ run }) => ({ chat: chatOf(run), text: run.inputMessage })),
    bookings: bookings.map((booking) => ({ ...booking, chat: chatOf(booking) })),
  };
}
