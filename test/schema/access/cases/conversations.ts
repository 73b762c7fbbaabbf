import { cases } from '../table.js';

export default cases({
  async fixtures(admin) {
    const { run_id } = await admin.run(await admin.createAgent(), 'Do you open on Sundays?');
    return (await admin.graphql(`{ run(run: "${run_id}") { id sessionId contact { id } } }`)).run;
  },
  rows: {
    'Query.run': { role: 'operator', call: ({ id }) => `{ run(run: "${id}") { inputMessage } }` },
    'Query.runs': {
      role: 'operator',
      namesNothing: true,
      call: ({ sessionId }) =>
        `{ runs { totalCount } one: runs(session: "${sessionId}") { nodes { agentId } } }`,
    },
    'Query.session': {
      role: 'operator',
      call: ({ sessionId }) => `{ session(session: "${sessionId}") { externalRef } }`,
    },
    'Query.sessions': { role: 'operator', namesNothing: true, call: () => '{ sessions { nodes { id } } }' },
    'Query.contact': {
      role: 'operator',
      call: ({ contact }) => `{ contact(contact: "${contact.id}") { sender } }`,
    },
    'Query.contacts': { role: 'operator', namesNothing: true, call: () => '{ contacts { nodes { id } } }' },
    'Query.messages': { role: 'operator', namesNothing: true, call: () => '{ messages { nodes { id } } }' },
    'Query.usage': { role: 'admin', namesNothing: true, call: () => '{ usage { runs } }' },
    'Query.unansweredMessages': {
      role: 'admin',
      namesNothing: true,
      call: () => '{ unansweredMessages { text count } }',
    },
    'Query.exportContact': {
      role: 'admin',
      call: ({ contact }) => `{ exportContact(contact: "${contact.id}") }`,
    },
    'Mutation.eraseContact': {
      role: 'admin',
      call: ({ contact }) => `mutation { eraseContact(contact: "${contact.id}") { runs } }`,
    },
  },
  open: {
    operator: {
      Run: `id agentId agent version sessionId session contact path status reasonCode reason problem inputMessage
        outputMessage replies steps stepsUsed tokens durationMs createdAt undelivered`,
      Step: 'type durationMs ok ruleIndex model text tokens tool arguments result warning error problem',
      Problem: 'code params message',
      Session: 'id agent externalType externalRef audience contact turnCount createdAt lastMessageAt',
      Contact: 'id externalType sender name language createdAt',
      Message: 'id text attachments contact throttled truncated run createdAt',
    },
  },
});
