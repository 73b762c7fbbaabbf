import type { Conversation as ConversationRow } from '../src/core/conversations/entities.js';
import type { Standing } from '../src/features/handoff/desk.js';
import type * as rows from '../src/features/handoff/entities.js';
import type { InboxSummary } from '../src/features/handoff/lists.js';
import { MAX_SAVED_REPLIES } from '../src/features/handoff/saved-replies.js';
import { builder, present } from './builder.js';
import { connectionOf, pageArgs } from './connection.js';
import { Contact } from './contact.js';
import { byId, type Context, loader } from './context.js';
import { Conversation, conversationArg } from './conversation.js';
import { load } from './loaders.js';
import { WeeklyHours, WeeklyHoursInput } from './scheduling/hours.js';
import { TranscriptEntry } from './transcript.js';

const loadStanding = byId(({ use, caller }, ids) => use.desk.standings(caller, ids));
const standing = ({ id }: ConversationRow, context: Context): Promise<Standing> =>
  present(loadStanding(context, id));
const loadLastEntry = loader(async ({ use, caller }, ids: readonly string[]) => {
  const entries = await use.handoffs.lastEntries(caller, ids);
  return (id) => entries.get(id) ?? null;
});

const Assignee = builder.objectRef<NonNullable<Standing['assignee']>>('Assignee').implement({
  description: 'Who looks after a conversation.',
  fields: (t) => ({
    id: t.exposeID('id', { description: "Their account's id, or their key's." }),
    name: t.exposeString('name', { description: 'Their name when it was assigned.' }),
    isMe: t.exposeBoolean('isMe', { description: 'It is the caller.' }),
  }),
});

builder.objectFields(Conversation, (t) => ({
  activeAt: t.expose('activeAt', {
    type: 'DateTime',
    description: 'When the customer last wrote, or was written to outside a turn.',
  }),
  received: t.exposeInt('lastSeq', { description: 'How many messages customers have sent in it.' }),
  isGroup: t.boolean({
    description: 'Several people write in it.',
    resolve: (row, _, { use }) => use.desk.isGroup(row),
  }),
  title: t.exposeString('title', {
    nullable: true,
    description: "A group's name, as of its latest message.",
  }),
  contact: t.field({
    type: Contact,
    nullable: true,
    description: 'Who it is with. In a group, who wrote last.',
    async resolve(row, _, context) {
      const { contactId } = await standing(row, context);
      return contactId ? load.contact(context, contactId) : null;
    },
  }),
  waitingSince: t.field({
    type: 'DateTime',
    nullable: true,
    description: 'Since when it waits for a person. Null if it does not.',
    async resolve(row, _, context) {
      const { waitingSince } = await standing(row, context);
      return waitingSince ? new Date(waitingSince) : null;
    },
  }),
  unread: t.int({
    description: "How many of the customer's messages nobody of the team has read.",
    resolve: async (row, _, context) => (await standing(row, context)).unread,
  }),
  closed: t.boolean({
    description: 'It was closed, and has had no message since.',
    resolve: async (row, _, context) => (await standing(row, context)).closed,
  }),
  undelivered: t.boolean({
    description: 'One of its messages is in failedDeliveries.',
    resolve: async (row, _, context) => (await standing(row, context)).undelivered,
  }),
  assignee: t.field({
    type: Assignee,
    nullable: true,
    description: 'Who looks after it.',
    resolve: async (row, _, context) => (await standing(row, context)).assignee,
  }),
  lastEntry: t.field({
    type: TranscriptEntry,
    nullable: true,
    description: "The last thing said in it, apart from the agent's replies.",
    resolve: ({ id }, _, context) => loadLastEntry(context, id),
  }),
}));

const Inbox = builder.objectRef<InboxSummary>('Inbox').implement({
  description: 'What needs the caller.',
  fields: (t) => ({
    waiting: t.exposeInt('waiting', { description: 'How many conversations wait for a person.' }),
    mine: t.exposeInt('mine', { description: 'How many are assigned to the caller.' }),
    undelivered: t.exposeInt('undelivered', { description: 'How many messages are in failedDeliveries.' }),
    calling: t.expose('calling', {
      type: [Conversation],
      description: "The latest 20 that wait, or are the caller's and have unread messages.",
      extensions: { size: 20 },
    }),
  }),
});

const Note = builder.objectRef<rows.Note>('Note').implement({
  description: 'What staff write to each other in a conversation. No customer or model sees it.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    author: t.exposeString('author', { description: 'Who wrote it.' }),
    text: t.exposeString('text', { description: 'Plain text.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime', description: 'When it was written.' }),
  }),
});
const NoteConnection = connectionOf(Note);

const SavedReply = builder.objectRef<rows.SavedReply>('SavedReply').implement({
  description: 'A text that the team sends often.',
  fields: (t) => ({
    id: t.exposeID('id', { description: 'It never changes.' }),
    name: t.exposeString('name', { description: 'What it is found by.' }),
    text: t.exposeString('text', { description: 'In Markdown.' }),
  }),
});

const ZONE = 'The time zone of the hours, such as America/Mexico_City.';

const TeamHours = builder.objectRef<rows.TeamHours>('TeamHours').implement({
  description:
    'When people answer. At other times a customer who asks for one is told when, and the agent goes on.',
  fields: (t) => ({
    timezone: t.exposeString('timezone', { description: ZONE }),
    hours: t.field({
      type: [WeeklyHours],
      description: 'The same each week.',
      resolve: ({ hours }) => hours,
    }),
  }),
});

const savedReplyArg = { type: 'ID', description: "The saved reply's id or name." } as const;

builder.queryFields((t) => ({
  inbox: t.field({
    type: Inbox,
    description: "The inbox's counts.",
    resolve: (_, _args, { use, caller }) => use.conversationLists.summary(caller),
  }),
  notes: t.field({
    type: NoteConnection,
    description: "A conversation's private notes.",
    args: { conversation: t.arg(conversationArg), ...pageArgs },
    resolve: (_, args, { use, caller }) => use.notes.list(caller, args.conversation, args),
  }),
  savedReplies: t.field({
    type: [SavedReply],
    description: "The team's saved replies, by name.",
    extensions: { size: MAX_SAVED_REPLIES },
    resolve: (_, _args, { use, caller }) => use.savedReplies.list(caller),
  }),
  teamHours: t.field({
    type: TeamHours,
    nullable: true,
    description: "The team's hours. Null if someone answers at all times.",
    resolve: (_, _args, { use, caller }) => use.shifts.get(caller),
  }),
}));

builder.mutationFields((t) => ({
  markRead: t.field({
    type: Conversation,
    description: 'Marks its messages as read, for the whole team.',
    args: {
      conversation: t.arg(conversationArg),
      through: t.arg.int({ description: 'Its `received` as the reader saw it. All, if left out.' }),
    },
    resolve: (_, { conversation, through }, { use, caller }) =>
      use.desk.markRead(caller, conversation, { through }),
  }),
  assignConversation: t.field({
    type: Conversation,
    description: 'Says who looks after it, and reopens it if it is closed. It takes nothing over.',
    args: {
      conversation: t.arg(conversationArg),
      to: t.arg.id({ description: `A member's id or email, or "me". Nobody, if left out.` }),
    },
    resolve: (_, { conversation, to }, { use, caller }) => use.desk.assign(caller, conversation, to ?? null),
  }),
  closeConversation: t.field({
    type: Conversation,
    description:
      "Hands it back, takes it out of the queue and unassigns it. The customer's next message reopens it.",
    args: {
      conversation: t.arg(conversationArg),
      through: t.arg.int({
        description: 'Its `received` as the caller saw it. A later message refuses the call.',
      }),
    },
    resolve: (_, { conversation, through }, { use, caller }) =>
      use.desk.close(caller, conversation, { through }),
  }),
  addNote: t.field({
    type: Note,
    description: 'Adds a private note to a conversation.',
    args: {
      conversation: t.arg(conversationArg),
      text: t.arg.string({ required: true, description: 'Up to 4,000 characters.' }),
    },
    resolve: (_, { conversation, text }, { use, caller }) => use.notes.add(caller, conversation, { text }),
  }),
  deleteNote: t.id({
    description: 'Deletes a note, and gives its id.',
    args: { note: t.arg.id({ required: true, description: "The note's id." }) },
    resolve: (_, { note }, { use, caller }) => use.notes.delete(caller, note),
  }),
  saveReply: t.field({
    type: SavedReply,
    description: 'Adds a saved reply, or changes the one that is named.',
    args: {
      savedReply: t.arg(savedReplyArg),
      name: t.arg.string({ required: true, description: 'Up to 60 characters.' }),
      text: t.arg.string({ required: true, description: 'Up to 4,000 characters.' }),
    },
    resolve: (_, { savedReply, ...fields }, { use, caller }) =>
      use.savedReplies.save(caller, savedReply ?? null, fields),
  }),
  deleteSavedReply: t.id({
    description: 'Deletes a saved reply, and gives its id.',
    args: { savedReply: t.arg({ ...savedReplyArg, required: true }) },
    resolve: (_, { savedReply }, { use, caller }) => use.savedReplies.delete(caller, savedReply),
  }),
  setTeamHours: t.field({
    type: TeamHours,
    nullable: true,
    description: "Replaces the team's hours.",
    args: {
      timezone: t.arg.string({ required: true, description: ZONE }),
      hours: t.arg({
        type: [WeeklyHoursInput],
        required: true,
        description: 'With none, someone answers at all times.',
      }),
    },
    resolve: (_, input, { use, caller }) => use.shifts.set(caller, input),
  }),
}));
