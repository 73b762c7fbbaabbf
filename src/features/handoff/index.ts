import { HANDOFF_JOB } from '../../core/conversations/conversations.js';
import { STAFF_REPLY_JOB } from '../../core/conversations/outgoing.js';
import type { Feature } from '../../core/feature.js';
import { watchHandoff } from './closing.js';
import { Desk } from './desk.js';
import { Note, SavedReply, TeamHours } from './entities.js';
import { reviewWait } from './failed-replies.js';
import { ConversationFeeds } from './feeds.js';
import { Handoffs } from './handoffs.js';
import { ConversationLists } from './lists.js';
import { contactNotes, Notes } from './notes.js';
import { SavedReplies } from './saved-replies.js';
import { deskParts } from './setup.js';
import { Shifts } from './team-hours.js';
import { TEAM_LEFT_JOB, tellTeamLeft } from './team-left.js';
import { handoffTools } from './tool.js';

/** The team's inbox: people taking conversations over from the agent, and the queue of those who asked for one. */
export const handoff = {
  tables: [Note, SavedReply, TeamHours],
  start({ database, events, wake, registry }) {
    const handoffs = new Handoffs(database, events, wake);
    const shifts = new Shifts(database);
    const savedReplies = new SavedReplies(database);
    return {
      use: {
        handoffs,
        shifts,
        feeds: new ConversationFeeds(handoffs, events),
        conversationLists: new ConversationLists(database),
        desk: new Desk(database, handoffs, registry),
        notes: new Notes(database, handoffs),
        savedReplies,
      },
      setup: deskParts(shifts, savedReplies),
      tools: handoffTools,
      ownerReplies: handoffs,
      turnHooks: { team: ({ tenantId }) => shifts.presence(tenantId) },
      jobs: {
        [HANDOFF_JOB]: (job) => watchHandoff(database, job),
        [STAFF_REPLY_JOB]: (job) => reviewWait(database, job),
        [TEAM_LEFT_JOB]: (job) => tellTeamLeft(database, shifts, job),
      },
      contactData: contactNotes(database),
      expiring: [
        { table: 'conversation_notes' },
        { table: 'handoff_requests', where: 'dealt_at is not null' },
      ],
    };
  },
} satisfies Feature;
