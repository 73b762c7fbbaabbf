import { chatIn, type Evidence, spoken, subjectOf, timesIn } from './evidence.js';

/** What the admins of all the businesses see, through the API. */
export async function readAdminView(businesses): Promise<Evidence['admin']> {
  const views = await Promise.all(businesses.map(viewOf));
  const joined = (key) => {
    const parts = views.map((view) => view[key]);
    return Array.isArray(parts[0]) ? parts.flat() : parts.reduce((sum, count) => sum + count);
  };
  return Object.fromEntries(Object.keys(views[0]).map((key) => [key, joined(key)]));
}

async function viewOf({ client, counter, clinic, webhook }, tenant): Promise<Evidence['admin']> {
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
  const eachStatus = async (list, filter, statuses, fields) =>
    (await Promise.all(statuses.map((status) => all(list, `${filter}, status: ${status}`, fields)))).flat();

  const { messages, runs } = await client.graphql(
    `{ messages { totalCount } runs(agent: "${counter.id}") { totalCount } }`,
  );
  const run = 'inputMessage outputMessage reasonCode createdAt durationMs contact { sender }';
  const failedRuns = await eachStatus('runs', '', ['ERROR', 'TIMEOUT'], run);
  const failed = await all('failedDeliveries', '', 'conversation { id externalRef } run { inputMessage }');
  const bookings = await all(
    'bookings',
    '',
    'id notes status contact { sender } history { action at details }',
  );
  const undelivered = await eachStatus(
    'webhookDeliveries',
    `webhook: "${webhook}"`,
    ['PENDING', 'FAILED'],
    'eventId type data status',
  );
  const inbox = [];
  for (const conversation of await all(
    'conversations',
    `agent: "${clinic.id}"`,
    'id externalRef waitingSince',
  ))
    inbox.push(await readConversation(client, conversation));

  return {
    messages: messages.totalCount,
    runs: runs.totalCount,
    failedRuns: failedRuns.map((run) => ({
      chat: chatIn(run.contact.sender),
      text: run.inputMessage,
      reply: run.outputMessage,
      reasonCode: run.reasonCode,
      from: Date.parse(run.createdAt),
      to: Date.parse(run.createdAt) + run.durationMs,
    })),
    failedDeliveries: failed.map(({ conversation, run }) => ({
      id: conversation.id,
      tenant,
      chat: chatIn(conversation.externalRef),
      text: run?.inputMessage,
    })),
    bookings: bookings.map(({ contact, history, ...booking }) => ({
      ...booking,
      tenant,
      chat: chatIn(contact.sender),
      history: withTimes(history),
    })),
    inbox,
    undelivered: undelivered.map(({ eventId: id, type, data, status }) => ({
      id,
      tenant,
      type,
      subject: subjectOf(data),
      failed: status === 'FAILED',
    })),
  };
}

/** Gives each line of a booking's history the time that the booking had after it. */
function withTimes(history) {
  let time: string;
  return history.map(({ action, at, details }) => {
    if (details.starts_at) [time] = timesIn(spoken(details.starts_at));
    return { action: action.toLowerCase(), time, at: Date.parse(at) };
  });
}

async function readConversation(client, { id, externalRef, waitingSince }) {
  const { transcript } = await client.graphql(
    `{ transcript(conversation: "${id}", last: 100) { from text serviceId delivery { status } files { id } } }`,
  );
  const read = async (file) =>
    (await client.request('GET', `/api/tenants/${client.tenant}/files/${file.id}`)).body;
  const entries = transcript.map(async ({ from, text, serviceId, delivery, files }) => ({
    text,
    serviceId,
    status: delivery?.status,
    files: from === 'CUSTOMER' ? await Promise.all(files.map(read)) : [],
  }));
  return {
    id,
    chat: chatIn(externalRef),
    waiting: waitingSince !== null,
    entries: await Promise.all(entries),
  };
}
