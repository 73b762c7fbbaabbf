import { cases } from '../table.js';

const operator = (call, more = {}) => ({ role: 'operator', call, ...more });
const open = { namesNothing: true };
// Its answer only repeats the hours, so the second field shows whose they are.
const SET_HOURS = `mutation { setTeamHours(timezone: "UTC", hours: [${'MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY'
  .split(' ')
  .map(
    (day) => `{ weekday: ${day}, from: "00:00", to: "24:00" }`,
  )}]) { timezone } updateTenant(input: {}) { id } }`;

export default cases({
  async fixtures(admin) {
    const rules = [{ type: 'exact', pattern: 'person', response: 'Calling', action: { type: 'handoff' } }];
    const agent = await admin.createAgent({ rules });
    await admin.run(agent, 'person');
    const [{ id }] = (await admin.graphql(`{ conversations(agent: "${agent.id}") { nodes { id } } }`))
      .conversations.nodes;
    await admin.graphql(SET_HOURS);
    const { addNote, saveReply } = await admin.graphql(`mutation {
      addNote(conversation: "${id}", text: "Call back") { id }
      saveReply(name: "${id}", text: "Hello") { id }
      markRead(conversation: "${id}") { id }
    }`);
    return { id, note: addNote.id, reply: saveReply.id };
  },
  rows: {
    'Query.inbox': operator(() => '{ inbox { waiting calling { id } } }', open),
    'Query.notes': operator(({ id }) => `{ notes(conversation: "${id}") { nodes { text } } }`),
    'Query.savedReplies': operator(() => '{ savedReplies { id } }', open),
    'Query.teamHours': operator(() => '{ teamHours { timezone } }', open),
    'Mutation.markRead': operator(({ id }) => `mutation { markRead(conversation: "${id}") { unread } }`),
    'Mutation.assignConversation': operator(
      ({ id }) => `mutation { assignConversation(conversation: "${id}", to: "me") { unread } }`,
    ),
    'Mutation.closeConversation': operator(
      ({ id }) => `mutation { closeConversation(conversation: "${id}") { closed } }`,
    ),
    'Mutation.addNote': operator(
      ({ id }) => `mutation { addNote(conversation: "${id}", text: "Hm") { text } }`,
    ),
    'Mutation.deleteNote': operator(({ note }) => `mutation { deleteNote(note: "${note}") }`),
    'Mutation.saveReply': operator(
      ({ reply }) => `mutation { saveReply(savedReply: "${reply}", name: "${reply}", text: "Hi") { text } }`,
    ),
    'Mutation.deleteSavedReply': operator(
      ({ reply }) => `mutation { deleteSavedReply(savedReply: "${reply}") }`,
    ),
    'Mutation.setTeamHours': { role: 'admin', call: () => SET_HOURS, ...open },
  },
  open: {
    operator: {
      Conversation:
        'activeAt received isGroup title contact waitingSince unread closed undelivered assignee lastEntry',
      TranscriptEntry: 'contact',
      Delivery: 'conversation',
      Assignee: 'id name isMe',
      Inbox: 'waiting mine undelivered calling',
      Note: 'id author text createdAt',
      SavedReply: 'id name text',
      TeamHours: 'timezone hours',
    },
  },
});
