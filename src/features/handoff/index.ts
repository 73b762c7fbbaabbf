import { HANDOFF_JOB } from '../../core/conversations/conversations.js';
import type { Feature } from '../../core/feature.js';
import { watchHandoff } from './closing.js';
import { ConversationFeeds } from './feeds.js';
import { Handoffs } from './handoffs.js';
import { handoffTools } from './tool.js';

/** People taking conversations over from the agent. */
export const handoff = {
  start({ database, events, wake }) {
    const handoffs = new Handoffs(database, events, wake);
    return {
      use: { handoffs, feeds: new ConversationFeeds(handoffs, events) },
      tools: handoffTools,
      ownerReplies: handoffs,
      jobs: { [HANDOFF_JOB]: (job) => watchHandoff(database, job) },
    };
  },
} satisfies Feature;
