import type { Feature } from '../../core/feature.js';
import { Visitors } from './visitors.js';
import { WebChats } from './web-chats.js';

export type { WebChats };

/** The chat that a business puts on its site: its settings, its visitors and their limits. */
export const webChat = {
  start: (needs) => ({
    use: {
      webChats: new WebChats(needs.database, needs.channels, needs.baseUrl),
      visitors: new Visitors(needs),
    },
  }),
} satisfies Feature;
